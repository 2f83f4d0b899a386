## grades.xlsx

export-tab = 成绩
export-column-student = 学号
export-column-name = 姓名
export-column-status = 状态
export-column-grade = 最终成绩
export-column-score = 已得分
export-column-pending = 待批改分值
export-column-late-penalty-percent = 迟交扣分（%）
export-column-max-score = 满分
export-column-late = 迟交
export-column-flags = 标记
export-column-file = 文件
export-column-bonus-points = 加分
export-status-excused = 免交
export-status-graded = 已评分
export-status-pending = 待批改
export-status-unreadable = 无法读取
export-status-not-submitted = 未提交
export-status-grader-error = 评分程序出错

## What the command did

export-gradebook = 成绩见 { $xlsx } 和 { $csv }。加上 --sheet 文件名 可填写平台的成绩表，加上 --feedback-zip 可打包反馈报告。
export-wrote = 已写入 { $file }
export-feedback-pending = 其中 { $count } 份还有待批改的分数，报告上显示的只是目前得分。
export-feedback = 已写入 { $file }（{ $count } 份报告）
export-filled = “{ $column }”列，满分 { $maximum }：共 { $rows } 名学生，已填 { $count } 名。
export-filled-new = 新增“{ $column }”列，满分 { $maximum }：共 { $rows } 名学生，已填 { $count } 名。如需填入已有的列，请用 --column 指定列名。
export-change = { $student }（表中 { $old }，本次 { $new }）
export-left-wrong-file = 已给出成绩，但可能交错了文件，交的是空白模板或别的作业（{ $count } 人）：{ $students }。
export-left-pending = 未填，尚待批改（{ $count } 人）：{ $students }。请用 `autograder review` 批改，或加上 --include-pending 导出目前的得分。
export-left-not-submitted = 未填，没有提交（{ $count } 人）：{ $students }。加上 --zero-missing 可记 0 分。
export-left-not-graded = 未填，无法评分（{ $count } 人）：{ $students }。原因见各自的报告。
export-left-excused = 未填写，已免交（{ $count } 人）：{ $students }。请在课程平台上也设为免交。
export-left-absent = 未填，没有对应的评分结果（{ $count } 人）：{ $students }。
export-left-differs = 未改动，表中已有不同的成绩（{ $count } 人）：{ $students }。加上 --replace 可覆盖。
export-left-text = 未改动，单元格中是文字（{ $count } 人）：{ $students }。清空后即可填入。
export-left-no-row = 未导出，表中没有这些学生（{ $count } 人）：{ $students }。
export-left-ambiguous = 未导出，无法确定对应哪一行（{ $count } 人）：{ $students }。请用这张表作 --roster 重新评分，并确保每名学生只占一行。
export-formulas = 工作簿中有公式。上传前请打开副本并保存一次，让公式重新计算。

## Why it stopped

export-needs-sheet = 这些选项用于填写成绩表，请加上 --sheet 文件名。
export-own-sheet = { $file } 是你的原表，不会被覆盖。请用 --out 指定其他文件名。
export-same-kind = { $file }：副本与原表格式相同，文件名须以 { $suffix } 结尾。
export-unwritable = 无法写入 { $file }（{ $cause }）。如果它正在 Excel 或 WPS 中打开，请关闭后重试。
export-which-column = { $file }：请用 --column 指定成绩填入哪一列：{ $columns }。
export-person-column = { $file }：“{ $column }”列是学生的身份信息。请用 --column 指定其他列。
export-maximum = { $file }：“{ $column }”的满分是 { $theirs }，而作业的满分是 { $ours }。加上 --out-of { $theirs } 可按比例换算，加上 --out-of { $ours } 则按原分导出。
export-no-students = { $file }：没有一行能与已评分的学生（如 { $students }）一一对应。请确认这是本班的表且每名学生只占一行，或用它作 --roster 重新评分。
export-unmatched = 有 { $count } 份作业未能对应到学生（见 index.html），--zero-missing 可能给交了作业的学生记 0 分。请先重命名或移走这些文件，再重新评分。
export-not-plain = { $file }：单元格 { $cell } 含有公式或已被合并。请用 --column 指定普通的列。
export-no-report = 找不到 { $file }，请重新评分。
export-title-encoding = { $file } 的编码无法表示列名“{ $column }”。请用 --column 另取一个。
export-old-format = { $file } 是旧版 Excel 格式，只能读取，不能填写。请先另存为 .xlsx。

## The term

export-tab-term = 学期成绩
export-tab-comments = 评语
export-tab-weights = 权重
export-column-total = 总评（%）
export-column-dropped = 去掉的最低分
export-column-unknown = 尚无成绩的作业
export-column-assignment = 作业
export-column-title = 标题
export-column-weight = 权重
export-column-about = 项目
export-column-points = 分数
export-column-comment = 评语
export-column-author = 批改人
export-status-no-row = 无记录
export-term-wrote = 已写入 { $file }（{ $rows } 名学生，{ $count } 次作业）
export-term-unknown = 有 { $count } 名学生还没有总评，最后一列写明了缺哪些成绩。请用 `autograder review` 完成批改；加上 --zero-missing 可把未提交的作业记为 0 分；同一名学生占了多行时，请加上 --roster。
export-term-kind = { $file }：学期成绩册是工作簿，文件名须以 .xlsx 结尾。
export-term-twice = 不止一个文件夹里有 { $names } 的结果。每次作业只能给出一次；多个班可以评到同一个文件夹里。
export-term-weights = --weight 给出了 { $given }。它须恰好包含以下每次作业，且不能全为 0：{ $names }。
export-term-drop = --drop-lowest 必须小于作业的次数（{ $count }）。
export-term-in = { $name }：{ $problem }
