## The command

serve-serving = 正在 { $address } 提供 { $path } 的课程网站。按 Ctrl+C 停止。
serve-first-link = 教师链接（只能使用一次，一天内有效）：{ $link }
serve-no-link = 如需新的教师链接，请在同一条命令后加上 --link 再运行。
serve-not-linux = 课程网站只在沙箱中运行上传的文件，而沙箱需要 Linux。在 macOS 和 Windows 上，请按 docs/serve.md 用容器启动。
serve-no-sandbox = 课程网站绝不在沙箱之外运行上传的文件，因此无法在这里启动。运行 `autograder doctor` 可以查看这台电脑缺少什么。
serve-plain-http = 使用明文 HTTP 时，同一网络中的任何人都能看到链接、作业和成绩。请按 docs/serve.md 配置 HTTPS，并用 --url 给出地址；或者加上 --allow-http 表示接受这一风险。
serve-bad-url = “{ $url }”不是网站地址。请写成 https://ml.example.edu 的形式，可以带端口，不能带路径。
serve-running = { $path } 的课程网站已经在运行。如需新的教师链接，请加上 --link。
serve-damaged = { $path } 已损坏，未做任何改动。请从备份恢复。学生的提交和批改记录保存在别的文件中。

## Every page

serve-course = 课程
serve-people = 人员
serve-leave = 退出
serve-assignments = 作业
serve-problem = 操作没有完成
serve-to-course = 返回课程
serve-offline = 服务器没有响应，刚才的操作可能没有保存。请刷新页面确认后再试。
serve-reload = 刷新
serve-refused = { $kind ->
        [stranger] 你还没有登录。请重新打开你的专属链接。
        [forbidden] 你没有权限打开这个页面。
        [absent] 没有这个页面。
        [large] 超过了 { $mb } MB，没有保存。清除输出之后，笔记本会小很多。
        [often] 操作太频繁，没有保存。请等一分钟再试。
        [stale] 页面已过期，没有保存。请刷新后再试。本网站需要启用 Cookie。
       *[other] 请求失败（HTTP { $status }）。
    }
serve-wrong-host = 网站不响应这个域名。请在启动时用 --url 给出大家使用的地址。
serve-disk-trouble = 服务器无法使用磁盘（{ $cause }），刚才的操作没有保存。此前保存的内容都完好。请告知老师，稍后再试。
serve-choose-file = 请先选择文件。
serve-same-name = 有两个文件都叫 { $name }，请给其中一个改名。
serve-text-length = 请填写内容，最多 { $most } 个字符。
serve-due = 截止
serve-handed-in = 已提交
serve-not-handed-in = 未提交
serve-version = 第 { $number } 版
serve-receipt = 回执
serve-notebook = 笔记本
serve-upload = 上传
serve-download = 下载
serve-add = 添加
serve-save = 保存
serve-cancel = 取消

## Signing in

serve-door = 请打开你的专属链接
serve-door-help = 链接由老师发给你，不需要密码。
serve-door-key = 你的链接，或其中 # 之后的部分
serve-door-enter = 登录
serve-wrong-link = 这个链接无效：可能输错了、已被撤销或已经用过。请向老师要一个新的。

## A student's pages

serve-nothing-published = 还没有作业。
serve-late-costs = 每迟交一天扣 { $percent }%
serve-get-pack = 下载作业包
serve-steps = 先预测，再改动
serve-step-predict = 写下你的预测，先不要改动变量，上传并点击“自查”。
serve-step-change = 改动变量，运行笔记本，记录结果，再自查一次。不要改写原来的预测。
serve-step-hand-in = 正式提交。
serve-locked = 你的预测已锁定：
serve-not-locked = 这一版没有锁定预测。要锁定，需写明你预计会怎样，且所有变量都保持原值。
serve-never-locked = 之前的版本都没有锁定预测。除非作业专门要求，否则不扣分。
serve-send = 上传笔记本
serve-notebook-help = 保存好的 .ipynb 文件。在 Colab 中：文件 → 下载 → 下载 .ipynb。
serve-helpers = 还需要我自己的其他文件
serve-helpers-help = 你自己的模块或数据。作业包里的文件不必上传。
serve-check = 自查
serve-check-and-hand-in = 自查并提交
serve-hand-in = 提交第 { $number } 版
serve-past-deadline = 已过截止时间，现在提交会记为迟交。
serve-late-confirm = 已过截止时间。这次提交会记为迟交，并可能取代你之前的提交。确定提交吗？
serve-checking = { $ahead ->
        [0] 正在自查…
       *[other] 排队中，前面还有 { $ahead } 份…
    }
serve-check-delayed = 服务器暂时无法自查，稍后会重试。你上传的文件已保存，可以照常提交。
serve-whole-check = 查看全部检查项和笔记本的运行结果
serve-your-hand-in = 你的提交
serve-only-checked = 你还没有提交。自查不算提交。
serve-newer-than-hand-in = 你最新上传的版本还没有提交。
serve-all-versions = 上传过的全部版本（{ $count }）
serve-not-newest = 你之后又上传了新版本，请刷新页面。
serve-closed = 成绩已经发还，这份作业不再接受上传。
serve-too-long = 代码和文字超过了 { $most } 个字符。如果把数据粘贴在了单元格里，请改存为文件，和笔记本一起上传。
serve-many-files = 最多上传 { $most } 个文件。
serve-queue-full = 排队的自查太多，这次没有保存。请过几分钟再试。正式提交不受影响。
serve-disk-low = 服务器的磁盘快满了，目前只接受正式提交。请告知老师。
serve-no-room-to-check = 这份作业的自查额度已用完（{ $count } 次或 { $mb } MB）。你仍然可以正式提交。
serve-no-room = 这份作业的上传额度已用完（{ $count } 次或 { $mb } MB）。请把笔记本直接发给老师。
serve-your-grade = 你的成绩
serve-read-report = 查看评分报告
serve-appeal = 申请复核
serve-appeal-check = 复核哪一项？
serve-appeal-reason = 理由
serve-appeal-send = 发送申请
serve-appeal-sent = 申请已发送，回复会显示在本页。
serve-appeal-waits = 还没有回复。
serve-appeal-again = 每个检查项同时只能有一条申请，总共最多 { $most } 条。

## The course

serve-empty = 课程还是空的。可以用你自己的笔记本新建作业，也可以选用现成的作业。
serve-published = 已发布
serve-unpublished = 未发布
serve-appeals-open = 待复核：{ $count }
serve-mark = 批改
serve-needs-roster = 上传名单，学生才能拿到各自的链接。
serve-term = 学期总成绩表
serve-weight = { $name } 的权重
serve-drop-lowest = 去掉几次最低成绩
serve-make-sheet = 生成表格
serve-new = 新建作业
serve-solved = 写好答案的笔记本
serve-short-name = 简称，例如 hw1
serve-its-files = 它用到的数据和模块
serve-more-files = 整个文件夹，或已有的讲义
serve-its-folder = 与笔记本放在一起的文件夹，例如 data
serve-handout = 已经发给学生的笔记本（如果有）
serve-draft = 生成作业草稿
serve-shipped = 现成的作业
serve-shipped-help = 它们的参考答案是公开的。
serve-demo = 小型演示
serve-assignment-exists = 课程里已经有名为 { $name } 的作业，请换一个名字。
serve-no-recipe = 不能上传 hidden.py，因为生成隐藏数据的脚本在沙箱之外运行。请去掉它，隐藏数据会根据你的数据文件自动生成。服务器管理员也可以把它直接放进作业的 reference 文件夹。

## A teacher's commands

serve-job-waiting = 正在等待其他任务完成…
serve-job-running = { $kind ->
        [new] 正在生成作业草稿并测试…
        [verify] 正在测试评分标准…
        [release] 正在生成作业包…
        [grade] 正在评分…
       *[other] 正在生成表格…
    }
serve-job-done = { $kind ->
        [new] 已生成并测试
        [verify] 已测试
        [grade] 评分完成
       *[other] 已完成
    }
serve-job-findings = 有需要留意的问题
serve-job-failed = 没有成功

## Preparing an assignment

serve-tab-prepare = 准备
serve-tab-handins = 提交情况
serve-tab-grades = 成绩
serve-tab-appeals = 复核申请
serve-start-again = 重新开始
serve-rubric = 评分标准
serve-rubric-size = { $count } 个检查项，共 { $points } 分
serve-rubric-broken = 评分标准有错误，打开即可查看。
serve-edit-rubric = 修改分值、标题和提示
serve-see-starter = 查看起始笔记本
serve-starter = 起始笔记本
serve-starter-help = 学生拿到的就是它，请确认其中没有泄露答案。
serve-replace-starter = 换成你自己的版本
serve-as-text = 以文本方式编辑
serve-as-form = 以表单方式编辑
serve-title = 标题
serve-points = 分值
serve-hint = 提示（失分时显示）
serve-rubric-saved = 评分标准已保存。
serve-regrading = 正在为全班重新评分。发还成绩后，学生才会看到变化。
serve-rubric-changed = 你打开之后评分标准又被改过，因此你的修改没有保存。请先复制已填写的内容，再刷新页面。
serve-tested = 测试结果
serve-test-help = 测试会分别给参考答案、起始笔记本和常见错误评分，看评分标准能否区分它们。
serve-test = 测试评分标准
serve-publishing = 发布
serve-publish-help = 发布之后，学生才能看到这份作业。
serve-is-published = 已发布。学生可以下载作业包、自查和提交。
serve-pack-behind = 发布之后作业又有改动。请重新发布，作业包和自查才会随之更新。
serve-deadline = 截止时间（你所在的时区）
serve-late-percent = 每迟交一天扣分的百分比
serve-bad-percent = 迟交扣分应是 0 到 100 之间的数。
serve-publish = 发布
serve-publish-again = 保存并重新发布
serve-hide = 对学生隐藏
serve-discard = 丢弃这份作业
serve-discard-confirm = 确定把这份作业从课程中移除吗？
serve-in-use = 这份作业已有提交、成绩或正在进行的任务，不能丢弃。

## Hand-ins and grades

serve-checked-only = 第 { $number } 版只做了自查，没有提交
serve-accept = 视为已提交
serve-accepted-by = 由 { $name } 认定
serve-after-deadline = 截止后提交
serve-grading = 评分
serve-count-handed-in = 在本站提交
serve-count-graded = 已评分
serve-count-pending = 等待批改
serve-count-returned = 已发还
serve-ungraded = 上次评分之后又有 { $count } 份提交。
serve-grade = 开始评分
serve-grade-again = 重新评分
serve-reports-language = 报告的语言
serve-reports-in-en = 英文报告
serve-reports-in-zh = 中文报告
serve-nothing-to-grade = 还没有人提交。
serve-bring = 添加来自教学平台的作业
serve-includes = 已包含
serve-forget-confirm = 去掉这个文件并重新评分吗？
serve-bring-file = 从平台下载的压缩包，或单个笔记本
serve-bring-help = 它会并入已有的提交。与之前上传的文件同名时，会取代那个文件。
serve-bring-grade = 上传并评分
serve-returning = 发还成绩
serve-return-help = 学生将看到当前的成绩和报告，且不能再上传。之后的改动要再次发还才会显示。
serve-return-unpublished = 请先发布作业，否则学生无法在这里看到成绩。
serve-return = 发还成绩
serve-return-again = 再次发还成绩
serve-return-anyway = 即使还有未完成的也发还
serve-not-ready = 没有发还。还有 { $pending } 名学生等待批改，{ $ungraded } 份提交尚未评分。
serve-still-grading = 正在评分，请等评分结束后再试。
serve-returned = 已发还 { $count } 份成绩。
serve-not-returned = 另有 { $count } 名学生的延期尚未结束，没有发还。
serve-changed-since = 发还之后有 { $count } 份成绩发生了变化。
serve-take-back = 收回成绩
serve-take-back-confirm = 学生将看不到成绩，并且可以再次提交。确定吗？
serve-downloads = 下载
serve-sheet = 成绩表
serve-feedback = 学生报告
serve-fill = 填写教学平台或学校的成绩表
serve-fill-sheet = 成绩表（CSV 或 XLSX）
serve-fill-column = 成绩填在哪一列（可不填）
serve-fill-include-pending = 等待批改的成绩按目前得分填入
serve-fill-zero-missing = 未提交的学生记 0 分
serve-fill-replace = 覆盖表中已有的成绩
serve-fill-in = 填写
serve-no-appeals = 没有人申请复核。
serve-look-again = 查看这项作答，必要时修改分数
serve-reply = 回复
serve-reply-help = 回复后，这名学生会同时看到最新的成绩和报告。
serve-reply-send = 发送回复
serve-replied = 回复已发送。
serve-appeal-answered = 刚刚已经有人回复了这条申请，请刷新页面。

## People

serve-people-help = 每个人都用专属链接登录。也请给自己生成一个，并妥善保存。
serve-local-links = 现在生成的链接只能在运行网站的这台电脑上打开。要让其他人访问，请按 docs/serve.md 用 `--url` 启动。
serve-staff = 教师和助教
serve-students = 学生
serve-role = 角色
serve-role-teacher = 教师
serve-role-assistant = 助教
serve-name-taken = 已经有人叫 { $name }。批改记录会署名，请换一个名字。
serve-last-seen = 上次登录
serve-never-seen = 从未登录
serve-new-link = 新链接
serve-revoke = 撤销
serve-remove = 移除
serve-revoke-confirm = { $name } 的所有链接都将失效。确定吗？
serve-revoked = { $name } 的所有链接已失效，登录状态也已清除。
serve-roster = 名单
serve-roster-help = 含学号和姓名的 CSV 或 Excel 文件。它会取代之前的名单，作业和链接都会保留。
serve-roster-read = 名单上共有 { $count } 名学生，新增 { $new } 名，移出 { $gone } 名。
serve-roster-refused = 名单没有改动。{ $cause }
serve-roster-deadlines = 名单没有改动。名单供所有作业共用，不能含有截止时间，请删除这一列。如需延期，请在“成绩 → 批改”中打开该学生的页面设置。
serve-print-links = 打印全部链接
serve-export-links = 导出链接（CSV）
serve-column-id = 学号
serve-column-name = 姓名
serve-column-link = 链接
serve-links = 专属链接
serve-links-help = 这些链接只显示这一次，但随时可以再生成新的。之前的链接在撤销之前一直有效。
serve-print = 打印
serve-slip-help = 任何人拿到这个链接都能以你的身份操作，请勿外传。
