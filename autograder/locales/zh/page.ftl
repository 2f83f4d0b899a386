## Shared

page-comma = 、
page-colon = ：
page-cell = 单元格 { $number }
page-cell-line = 单元格 { $number } 第 { $line } 行
page-footer = 由 autograder 生成
page-status-passed = 通过
page-status-partial = 部分正确
page-status-failed = 未通过
page-status-missing = 未找到
page-status-error = 运行出错
page-status-review = 待老师批改
page-status-deferred = 正式评分时判定
page-state-graded = 已评分
page-state-unreadable = 文件无法读取
page-state-unreadable-help = 目前没有成绩，这不是零分。请在 Jupyter 中把笔记本重新保存为 .ipynb 文件，确认能打开后再提交。
page-state-not_submitted = 未提交
page-state-not_submitted-help = 没有找到与你的姓名或学号对应的文件，因此没有成绩。如果你已经提交，请把文件名和提交时间告诉老师。
page-state-grader_error = 评分程序出错
page-state-grader_error-help = 这是评分程序的问题，不是你的错。目前没有成绩，这不是零分，需要重新评分。

## A student's score

page-report = 作业反馈
page-self-check = 自查结果
page-earned = 已得分
page-awaiting = 待老师批改
page-at-grading = 正式评分时判定
page-lost = 失分
page-so-far = 目前得分；全部评完后最高可得 { $most } 分
page-total-line = 得分：{ $score } / { $max }（待定 { $pending } 分，失分 { $lost } 分）
page-late = 迟交
page-late-penalty = 迟交：从已得分中扣除 { $percent }%。
page-bonus = 老师另加 { $points } 分。
page-final = 最终得分为 { $final } 分。
page-excused = 免交
page-excused-help = 你已获准免交这次作业，它不计入成绩。
page-provisional = 这是自查的暂定结果。正式评分时会换一份数据重新运行你的笔记本，文字作答由老师批改。
page-file = 文件
page-handed-in = 提交时间
page-other-attempts = 其他提交（未评分）

## Advice and checks

page-fix-first = 先改这里
page-nothing-to-fix = 全部检查项都已通过，没有需要修改的地方。
page-nothing-to-fix-yet = 目前没有失分，暂无需要修改的地方。
page-costs = −{ $points } 分
page-at-stake = 因此有 { $points } 分尚未确定。
page-cause-raised = 代码运行出错
page-cause-limit = 代码因超出限制被中止
page-cause-unwritten = 还没有写
page-cause-our_machine = 代码在评分用的电脑上无法运行
page-cause-no-experiment = 实验还没有做
page-then = 然后再看：
page-unfilled = 还没有填写的回答
page-hint = 提示：
page-hint-line = 提示：{ $hint }
page-also-lost = 受此影响：
page-also-lost-line = 受此影响：{ $checks }。
page-not-charged = 不重复扣分：
page-not-charged-line = 不重复扣分：{ $checks }。
page-follows = 根本原因：
page-checks = 全部检查项
page-passed-count = 共 { $count } 项，通过 { $passed } 项
page-marked = 老师评分：{ $points } 分
page-comment-line = 老师评语：{ $comment }
page-mark-stale = 这个分数针对的是你之前的作答，老师重新批改后才会计入。
page-notes = 其他说明
page-column-check = 检查项
page-column-result = 结果
page-column-points = 得分
page-column-reason = 说明

## The experiment

page-experiment = 你的实验
page-experiment-help = 数字来自你的笔记本的实际运行
page-before = 改动前
page-after = 改动后
page-knob = 改动的变量
page-unchanged = 未变
page-your-prediction = 你的预测
page-prediction-free = 预测错了不扣分，重要的是先预测、再验证。
page-no-prediction = 没有找到预测。
page-happened = 实际结果
page-nothing-moved = 能算出的结果都没有变化。
page-your-point = 你的实验
page-curve = 讲义的代码在其他取值下的结果
page-your-record = 你的记录
page-order = 是否先预测、后改动？
page-order-confirmed = 是。你的笔记本的较早版本中已经写有预测，当时变量还没有改动。
page-order-contradicted = 从笔记本的较早版本看，改动可能早于预测。版本记录未必反映全部情况，因此由老师判断。
page-order-not-shown = 无法判断。仅凭最终的笔记本看不出先后顺序。除非上面有检查项专门要求，否则不扣分。

## The notebook

page-notebook = 你的笔记本（实际运行结果）
page-notebook-help = 从头到尾重新运行，不使用文件中保存的输出
page-figure = 此单元格绘制的图
page-pasted = 粘贴在此单元格中的图片
page-image-omitted = ［图片未收录］
page-needs-jupyter = 此输出的部分内容只能在 Jupyter 中显示，不影响得分。
page-cut = 内容过长，未完整显示，不影响得分。
page-cells-cut = 还有 { $count } 个单元格未显示，不影响得分。
page-ending-raised =
    { $line ->
        [none] 此单元格运行出错。
       *[other] 此单元格在第 { $line } 行出错。
    }
page-ending-cpu_limit = 此单元格计算超时，已被中止。
page-ending-idle_limit = 此单元格等待时间过长，已被中止。
page-ending-memory_limit = 此单元格占用内存过多，已被中止。
page-ending-disk_limit = 此单元格写入磁盘的数据过多，已被中止。
page-ending-process_limit = 此单元格启动的进程过多，已被中止。
page-ending-crashed = Python 在此单元格中崩溃。
page-ending-not_run = 笔记本的总运行时间已用完，此单元格没有运行。

## The class

page-class = 班级总览
page-teacher-only = 仅供教师查看
page-unsandboxed = 这些笔记本没有在沙箱中运行，有可能读取参考答案或改动本机文件。只有在信任提交者的前提下，结果才可信。
page-graded-line = 共 { $count } 人，已评分 { $graded } 人。
page-scores-line = 平均分 { $mean }，中位数 { $median }，满分 { $max }。
page-median = 得分中位数
page-median-so-far = 目前得分中位数
page-answers-to-mark = 待批改的回答
page-students-to-see = 需要关注的学生
page-students = 人数
page-student-count = { $count } 人
page-scores = 成绩与常见错误
page-distribution = 分数分布
page-distribution-pending = 待批改的分数尚未计入。
page-pass-rates = 各检查项通过率
page-no-points = 未得分
page-lost-points = 有失分
page-mistakes = 常见错误
page-shared-values = 原因不明的相同错误值
page-shared-values-help = 可能是同一种错误，也可能是评分标准尚未认可的正确答案。
page-experiments = 全班的实验
page-predictions = 预测
page-new-value = 新值
page-not-computed = 未算出
page-chart = { $outcome }随{ $knob }的变化。表格中有相同的数据。
page-chart-dot = 改动后（点越大，人数越多）
page-chart-left-out = 有 { $count } 人未画出：没有可画的数值，或改动前的结果就与全班不同。
page-how-many = （个数）
page-log-scale = （对数刻度）
page-similar = 异常相似的提交
page-similar-help = 相同之处已高亮。仅供参考，不是证据；不影响分数，学生也看不到。
page-similar-line = 异常相似的提交：{ $count } 对。
page-all-students = 全部学生
page-search = 搜索学号、姓名或备注
page-column-student = 学号
page-column-name = 姓名
page-column-waiting = 待批改
page-column-final = 最终得分
page-column-before = 之前
page-column-now = 现在
page-changes = 本次评分中有变化的成绩
page-column-remarks = 备注与首要问题

## What needs a person

page-attention = 需要人工处理
page-no-attention = 没有需要人工处理的事项。
page-to-mark = 有 { $count } 条文字回答待批改。
page-to-mark-help = 对本文件夹运行 `autograder review` 即可开始批改。
page-undecided = 无法自动判定：{ $check }
page-attempt-undecided = 请选择以哪一次提交为准
page-untested = 隐藏数据无法检验下列检查项，直接粘贴答案也能通过：{ $checks }。
page-stale-marks = 批改之后回答有改动
page-remarks = 评分程序的备注
page-unmatched = 无法对应到学生的文件
page-unmatched-line = 无法对应到学生的文件：{ $count } 个。
page-flag-not_attempted = 未作答
page-flag-not_attempted-help = 留给学生完成的部分没有做。
page-flag-untouched_starter = 原样提交了模板
page-flag-untouched_starter-help = 文件与下发的模板相同，可能是交错了文件。
page-flag-other_assignment = 可能是其他作业
page-flag-other_assignment-help = 这份笔记本看起来属于另一次作业。
page-flag-fixed_values = 结果不随数据变化
page-flag-fixed_values-help = 换了数据之后结果不变，像是直接写入的数字。
page-flag-limit_reached = 超出运行限制
page-flag-limit_reached-help = 有单元格因时间、内存、磁盘或进程数超限而被中止。
page-flag-stale_outputs = 保存的输出无法重现
page-flag-stale_outputs-help = 代码无法重现文件中保存的输出，常见原因是没有按顺序运行单元格。
page-flag-missing_library = 缺少所需的库
page-flag-missing_library-help = 笔记本导入了本机没有安装的库。如果允许使用，请安装后重新评分。
page-flag-unsteady = 每次运行结果不同
page-flag-unsteady-help = 用同一份数据运行两次，得到的值不一样，通常是因为随机数没有固定种子。单凭一次运行无法判断这样的值是否正确，相关检查项需要你来判定。
