## The download

intake-no-source = { $file } 不存在。请指定文件夹、zip 压缩包或笔记本。
intake-nothing = { $file } 中没有笔记本。请指定从课程平台下载的文件夹或 zip 压缩包。
intake-disk-full = 存放临时文件的磁盘已满。请清理空间，或把环境变量 TMPDIR 设为其他磁盘上的文件夹。
intake-bad-layouts = { $file } 不是有效的命名规则表：{ $cause }。每条规则以 [[layout]] 开头，`pattern` 写在单引号里。
intake-layout-groups = { $file } 第 { $number } 条规则：正则表达式须含名为 id、name 或 platform_id 的分组，如 (?P<id>\d+)，且分组名只能是：{ $groups }。
intake-bad-metadata = { $file } 没有列出各文件夹的提交者。请从 Gradescope 重新导出。
intake-bad-deadline = 无法确定截止时间“{ $text }”是哪一天、几点。请按年月日书写，如“2026-03-08 23:59”或“2026-03-08 23:59 +08:00”。
intake-no-deadline = 没有给出 --deadline，所以只对被平台标为迟交的作业扣分，并按迟交一天计。
intake-undated = 有 { $count } 份作业在下载包中没有提交时间，无法按截止时间判断；其中被平台标为迟交的按迟交一天计。

## Why a hand-in cannot be read

intake-encrypted = { $file } 设有密码，需要去掉密码后重新提交。
intake-damaged = 无法读取 { $file }（{ $cause }）。请重新下载或重新提交。如果是您能打开的压缩包，也可以解压到同名文件夹。
intake-method = { $file } 使用了不常见的压缩方式。请用默认方式（Deflate）重新压缩。
intake-link = { $file } 是链接或特殊文件，不会被读取。请换成文件本身。
intake-too-large = { $file } 解压后超过 { $gb } GB。请删去笔记本用不到的内容。
intake-too-many = 算上 { $file }，这份作业的文件和文件夹超过 { $limit } 个。请删去笔记本用不到的内容。
intake-deep = { $file } 的文件夹嵌套超过 { $limit } 层，请把作业移到外层。
intake-big-notebook = { $file } 超过 { $mb } MB。请清除输出后重新保存。
intake-many-notebooks = { $file } 中的笔记本超过 { $limit } 个。请只保留要评分的那个；如果这是全班的作业，请直接指定该文件夹。
intake-no-notebook = 没有提交笔记本，只有 { $files }。需要提交 .ipynb 文件本身。

## Notes for the teacher

intake-empty = { $file } 是空的。
intake-passed-over = 已跳过：{ $reason }
intake-helpers-left-out = 每个笔记本最多附带 { $limit } 个、共 { $mb } MB 的学生文件。有 { $count } 个未附带，如 { $file }。
intake-history-unreadable = 无法解压 { $file } 中的 git 历史。
intake-earlier-attempt = 最后一次提交没有可读取的笔记本，因此评的是较早的一次：{ $reason }
intake-time-unread = 无法识别时间“{ $text }”，因此不据此判断是否迟交、哪次提交最新。可用 --layouts 添加带 `time_format` 的规则。
intake-team = 小组提交：{ $names }。
intake-like-class = { $file } 中有 { $count } 个笔记本，已按同一名学生处理。如果来自多名学生，请加上 --roster，或单独评这个文件夹。
intake-perhaps-theirs = 以下文件未评分，但可能属于这名学生：{ $files }。

## Work that has no owner

intake-script = { $file }：与各份作业并列的脚本不会被评分，笔记本也无法导入它。如果它属于某名学生，请把它和该生的笔记本放进同一个文件夹。
intake-nobody = { $files }：与名单上的学生都对不上，未评分。请在文件名中加上学号，或把该学生加入名单。
intake-ambiguous = { $files }：可能属于 { $people } 中的任何一人，未评分。请把文件名改为正确的学号。
intake-unsure = { $files }：像是 { $people } 的，但学号或姓名不一致，未评分。请把文件名改为正确的学号，或把该学生加入名单。
intake-two-accounts = { $files }：平台上的不同账号都对应到 { $people }，均未评分。请把文件名分别改为各自的学号，或用平台导出的成绩表作名单。

## Rosters and grade sheets

intake-sheet-unreadable = 无法打开 { $file }：{ $cause }
intake-sheet-too-large = { $file } 解压后超过 { $mb } MB。请把名单复制到新的工作簿。
intake-sheet-no-header = { $file } 中找不到表头。请在学生上方加一行，写上“学号”和“姓名”。
intake-sheet-formula = { $file } 第 { $row } 行：学号是 { $text }，这是公式出错的结果。请改正公式，或直接填入学号。
intake-sheet-rounded = { $file } 第 { $row } 行：学号被表格软件变成了 { $text }，末几位已丢失。请重新下载名单，并把学号列设为文本。
intake-roster-twice = { $file } 第 { $rows } 行：两名学生都是“{ $id }”。请给每人填上各自的学号。
intake-roster-empty = { $file } 的表头下面没有学生。

## The dry run

intake-column-student = 学号
intake-column-name = 姓名
intake-column-file = 文件
intake-column-remarks = 说明
intake-not-submitted = 未提交。
intake-submitted-at = 提交于 { $time }
intake-late = 迟交，按 { $days } 天计。
intake-several-notebooks = 有多个笔记本。如果无法确定以哪个为准，且成绩不同，由您在 `autograder review` 中选择。

## Attempts and deadlines

intake-many-attempts = 有 { $count } 个笔记本可能是这名学生的作答，只评了其中 { $limit } 个：最新的、最完整的和按时提交的最后一个。如需评其他的，请先移走一些。
intake-extension-undated = 平台把这份作业标为迟交，但没有给出时间，无法与延期后的截止时间比较，因此按准时计。
intake-in-row = { $file } 第 { $row } 行：{ $cause }
intake-twins = 可能与 { $others } 是同一名学生。没有名单时，每个文件各算一名学生；加上 --roster 后可以选择以哪个为准。

## Other archives and sheets

intake-unsupported = 不支持 { $file } 这种压缩格式。请解压到同名文件夹，或改用 zip 重新提交。
intake-nested = { $file } 的压缩包嵌套超过 { $limit } 层，请先解压。
intake-no-library = 打开 { $file } 需要系统库 libarchive（Debian 和 Ubuntu 上为 libarchive13）。请安装它，或把文件解压到同名文件夹。
intake-slow = 解压 { $file } 超过了 { $seconds } 秒。请把它解压到同名文件夹。
intake-denied = 没有读取 { $file } 的权限。请为您的账号加上读取权限后重新评分。
intake-sheet-format = { $file } 既不是 CSV 文件，也不是未加密的 XLSX 或 XLS 工作簿。请用 Excel 或 WPS 打开，另存为 .xlsx。
intake-sheet-quote = { $file } 第 { $line } 行：引号（"）没有闭合，下面的各行都会丢失。请补上或删去这个引号。
