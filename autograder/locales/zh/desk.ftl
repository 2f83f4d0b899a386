## The command

desk-serving =
    批改页面：{ $address }
    只有这台电脑能打开。每次批改都会立即保存。按 Ctrl-C 结束。
desk-closed = 批改已保存，{ $path } 里的报告和成绩册都已更新。
desk-cannot-listen = 无法使用 { $host } 的端口 { $port }（{ $cause }）。请用 --port 另选一个。
desk-behind = 批改已保存，但还没有全部写入报告和成绩册。

## Every page

desk-title = 批改
desk-undo = 撤销
desk-hide-names = 隐藏姓名
desk-show-names = 显示姓名
desk-class-page = 班级总览
desk-other-language = English
desk-student-number = 学生 { $number }
desk-out-of = 满分 { $points }
desk-to-mark = 待批改
desk-stale = 需复核
desk-waiting = { $count ->
        [0] 没有待批改的回答
       *[other] 还有 { $count } 份回答待批改
    }

## Overview

desk-saved-at-once = 每次批改都会立即保存，报告和成绩册随后自动更新。
desk-start = 开始批改
desk-written = 文字题
desk-undecided = 需要您判定的自动检查
desk-automatic = 自动检查
desk-automatic-help = 点开任意一项即可改分。
desk-count-waiting = { $count } 份待批改
desk-count-stale = { $count } 份需复核
desk-count-marked = { $count } 份已批改
desk-count-missing = { $count } 份未找到
desk-students = 学生
desk-search = 查找学生
desk-pending = { $points } 分待定
desk-unused = 有 { $count } 条以前的批改，对应的学号或检查项不在最近一次评分中。它们仍然保留，学号或检查项恢复后会重新生效。
desk-checks = 检查项
desk-notebook = 笔记本的运行结果

## Marking

desk-criteria = 评分标准
desk-answers = 回答列表
desk-previous = 上一份
desk-next = 下一份
desk-next-waiting = 下一份待批改
desk-more = 还有 { $count } 份
desk-count-equal = { $count } 份相同回答
desk-stale-help = 您之前给了 { $points } 分，此后内容有改动。重新保存之前，这一项按待定计。
desk-missing-help = 在本题的标签下没有找到回答。下面是这位学生添加的全部文字；如果回答写在其中，可以直接给分。
desk-nothing-written = 没有找到回答，这位学生也没有在笔记本里添加任何文字。
desk-automatic-points = 自动评分 { $points } 分，满分 { $most } 分。
desk-points = 得分
desk-full = 满分
desk-comment = 评语
desk-reason = 改分理由
desk-comment-help = 学生可以看到。
desk-together = 回答相同的 { $count } 人一起批改
desk-other-results = 回答相同，但运行结果不同（{ $count } 人）：
desk-save = 保存
desk-save-next = 保存并继续
desk-remove = 清除批改
desk-keys = 输入分数后按 `Enter`。`J` 下一份，`K` 上一份，`O` 回到首页。写评语时：`Shift+Enter` 换行，`Esc` 返回。
desk-evidence = 学生的实际运行结果
desk-prediction = 改前预测
desk-record = 实验记录
desk-values = 自动检查结果
desk-added = 学生添加的全部文字

## Replies

desk-saved = { $count ->
        [1] 已保存：{ $points } 分
       *[other] 已保存：{ $count } 位学生各 { $points } 分
    }
desk-removed = 已清除批改
desk-long-comment = 未保存：评语最多 { $most } 个字符。
desk-offline = `autograder review` 没有响应，刚才的操作可能没有保存。请重新运行它，并打开它显示的新地址。
desk-http-error = { $kind ->
        [forbidden] 访问被拒绝。请打开 `autograder review` 显示的完整地址；每次启动时地址都会改变。
        [absent] 最近一次评分中没有这个页面、学生或检查项。请回到首页。
       *[other] 请求失败（{ $status }）。请刷新页面后重试。
    }
desk-changed = 未保存：重新评分或其他人刚刚改动了这里。请再看一遍后保存。
desk-bad-points = 未保存：分数必须是 0 到 { $most } 之间的数。
desk-needs-reason = 未保存：这项改动需要写明理由。
desk-which-attempt = 未保存：请选择一次提交。
desk-done = 已保存：{ $what }

## Undo

desk-redo = 重做
desk-nothing-to-undo = 您没有可以撤销的操作。
desk-nothing-to-redo = 您没有可以重做的操作。
desk-after-undo = 已撤销：{ $what }。按 Z 可重做。
desk-after-redo = 已重做：{ $what }
desk-action-mark = { $who }的“{ $check }”给 { $points } 分
desk-action-unmark = 清除{ $who }的“{ $check }”的批改
desk-action-adjust = { $what }（{ $who }）
desk-action-unadjust = 收回“{ $kind }”（{ $who }）
desk-action-unused = 一项批改，对应的作业不在最近一次评分中
desk-count-students = { $count } 位学生
desk-unsaved = 未保存
desk-discard = 放弃改动
desk-saved-by = 已保存：{ $points } 分（{ $author }）

## Grades

desk-site = 课程
desk-take = 认领这道题
desk-take-over = 接手
desk-give-up = 放弃认领
desk-taken = { $author } 已认领
desk-is-yours = 你已认领这道题。
desk-given-up = 已放弃认领。
desk-taken-meanwhile = 刚刚有人认领或放弃了这道题。
desk-marked-by = 批改人
desk-told = 给学生的反馈
# A regular expression for the part of a student's message that only promises the teacher's look.
desk-promise-pattern = (?:^|(?<=。))[^，。；]*老师[^。]*。?|[，；][^，。；]*老师[^。]*
desk-download = 下载成绩
desk-next-step = 用 `autograder export` 填写课程平台的成绩表，用 `autograder gradebook` 汇总整个学期。
desk-changes = 上次评分带来的变化
desk-choices = 选择以哪次提交为准
desk-ungraded = 无法评分的作业
desk-students-waiting = 有 { $count } 名学生需要您决定
desk-choose = 待选择提交
desk-choose-first = 这名学生有多次提交，请先选择以哪次为准。
desk-late = 迟交：−{ $percent }%
desk-sum-earned = 得分 { $points }。
desk-sum-late = 迟交扣 { $percent }%。
desk-sum-bonus = 加 { $points } 分。
desk-sum-final = 合计 { $points } 分。
desk-handed-in = 提交于 { $time }。
desk-was-due = 截止于 { $time }。
desk-marked-late = 平台标为迟交。

## Decisions on a student

desk-adjustments = 个别处理
desk-adjustments-help = 学生可以看到每项决定及其理由。
desk-teacher-only = 只有任课教师可以修改。
desk-adjust-reason = 理由
desk-take-back = 收回
desk-overtaken = 作业已有变化，不再生效
desk-adjust-attempt = 以哪次提交为准
desk-adjust-attempt-help = 每次提交都已单独评分。在收到新的提交之前，您的选择一直有效。
desk-attempt-number = 提交 { $number }
desk-from = 来自 { $source }。
desk-view = 查看
desk-adjust-grade = 人工给分
desk-adjust-grade-help = 整份作业的得分，不含迟交扣分。收到可以评分的笔记本后不再生效。
desk-adjust-deadline = 延期
desk-adjust-deadline-help = 这名学生自己的截止时间，按年月日书写。它优先于名单和全班的截止时间。
desk-until = 延至
desk-adjust-waiver = 免除迟交扣分
desk-adjust-waiver-help = 作业仍标为迟交，但不扣分。
desk-adjust-bonus = 加分
desk-adjust-bonus-help = 在迟交扣分之后加上，成绩可以超过满分。
desk-adjust-excuse = 免交
desk-adjust-excuse-help = 不给成绩，本次作业也不计入这名学生的学期总评。
