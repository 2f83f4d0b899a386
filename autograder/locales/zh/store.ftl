store-busy = { $path }：另一个 autograder 正在写入这个文件夹。请等它结束后再试。
store-other-assignment = { $path } 里是作业“{ $found }”的结果，不能再写入“{ $wanted }”的结果。请用 --out 另选一个文件夹。
store-foreign-files = { $path } 里已有 { $names }，它们不是 autograder 生成的，继续评分会覆盖它们。请用 --out 指定一个空文件夹。
store-newer-format = { $path } 由更新版本的 autograder 写入。请先升级 autograder。
store-no-results = { $path } 里没有评分结果。请指定 `autograder grade` 的输出文件夹（即 --out）。
store-unfinished = { $path }：上一次评分还没有完成。如果是中途中断的，请再运行同一条 `autograder grade` 命令，评分会接着进行，人工批改不会丢失。
store-grade-again = { $path }：`.autograder` 里的工作文件缺失或已损坏。请对这个文件夹重新运行 `autograder grade`，人工批改不会丢失。
store-marks-damaged = 保存人工批改的文件 { $path } 已损坏，程序没有改动它。请从备份恢复，或把它移走后重新批改。
store-denied = 无法写入 { $path }。如果它正在 Excel 等程序中打开，请先关闭；否则请检查文件权限。然后再试一次。
store-disk-error = 无法读写 { $path }：{ $cause }。如果磁盘已满，请腾出空间后再试。此前保存的内容完好无损。
store-mark-stale = 这部分在老师批改之后有改动，等待老师复核。
store-marks-lost = 保存人工批改的文件 { $path } 已丢失、被清空、损坏或变成了旧版本，程序没有做任何改动。要找回批改，请用 { $copy } 覆盖它。如果不再需要这些批改，请删除这份副本；文件本身已损坏的，也一并删除。

## What the folder remembers

store-no-source = { $path } 里没有可以重新评分的作业。请指定文件夹、压缩包或笔记本。
store-not-remembered = 输出文件夹没有记录过“{ $name }”。--forget 可以是：{ $known }。
store-copy-lost = { $path } 里 { $name } 的副本已丢失。请重新指定它，或用 --forget 去掉它。
store-settings-damaged = 记录名单、截止时间和作业来源的文件 { $path } 已损坏。请从备份恢复，或删除它后带上全部选项重新评分。人工批改不会丢失。
store-give-again = { $path } 上次评分时用了 { $flags }，但没有记下具体的值。请再指定一次，以后就会记住。如果不再需要，请加上 `--forget { $one }` 这样的选项。
store-class-first = { $path } 没有保存已有成绩对应的作业副本，继续评分会丢掉这些学生。请先把全班的下载包再评一次，或用 --out 另选一个文件夹。
store-renamed = 作业已改名，{ $old } 连同人工批改已移到 { $new }。
store-sources = 这个文件夹包含以下来源的作业：{ $names }。用 --forget 加上名称可以去掉其中一个。
store-carried = 有 { $count } 份结果因没有作业副本而保持原样。把全班的下载包再评一次即可更新。
store-untested = 隐藏数据不会改变以下检查项的答案，直接粘贴数值也能通过：{ $checks }。

## Whose grade changed

store-changes = 有 { $count } 人的成绩发生变化（也可在 `autograder review` 和 results.json 中查看）
store-change = - { $who }：{ $before } → { $after }（{ $reason }）
store-change-reasons = { $reasons }
store-change-arrived = 新提交了 { $file }
store-change-gone = { $file } 已不存在，或不再对应这名学生
store-change-moved = 这份作业现在归在 { $student } 名下
store-change-roster = 名单有变动
store-change-rubric = 评分标准的分值有变动
store-change-attempts = 多了一次提交，等待您选择
store-change-file = 改以 { $new } 为准，原为 { $old }
store-change-work = 笔记本有改动
store-change-penalty = 迟交扣分由 { $old }% 变为 { $new }%
store-change-judged = 笔记本未变，重新判定了：{ $checks }
store-change-checks = 得分有变化的检查项：{ $checks }
store-change-stale = 有批改需要复核
store-grade-none = 无此人
store-grade-final = { $points }
store-grade-pending = { $points } + { $pending } 待定

## Attempts, and the teacher's decisions on a student

store-attempts-waiting = 有 { $count } 名学生需要您选择以哪次提交为准。`autograder review` 会列出每次提交的得分。
store-attempt-awaited = 你提交了多个版本，它们在这一项上不同。老师会决定以哪个为准。
store-attempt-choose = 请在 `autograder review` 中选择以哪次提交为准：{ $attempts }。
store-attempt-score = { $file }（{ $score }）
store-adjusted-deadline = 个人截止时间：{ $value }
store-adjusted-waiver = 免除迟交扣分
store-adjusted-attempt = 以这次提交为准：{ $value }
store-adjusted-excuse = 本次作业免交
store-adjusted-grade = 人工给分：{ $value }
store-adjusted-bonus = 加分：+{ $value }
store-adjustment-reason = { $what }。理由：{ $reason }
store-adjustment-stale = 作业已有变化，这项决定不再生效。{ $what }。理由：{ $reason }
