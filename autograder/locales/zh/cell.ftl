cell-raised = 第 { $cell } 个单元格{ $line ->
        [0] { "" }
       *[other] 第 { $line } 行
    }报错：`{ $error }`。
cell-unwritten = 第 { $cell } 个单元格的代码还没有写。
cell-library = 第 { $cell } 个单元格用到了这里的库所没有的功能：`{ $error }`。请先检查拼写。
cell-versions = 运行环境是 Python { $python }、{ $libraries }。笔记本保存时用的是 Python { $theirs }；库的版本不同，行为可能不同。
cell-cpu-limit = 第 { $cell } 个单元格达到时间上限（计算 { $cell_cpu_s } 秒）而被中止。请检查是否有死循环。
cell-idle-limit = 第 { $cell } 个单元格等待了 { $cell_idle_s } 秒而被中止。请检查是否有 `sleep`、弹出窗口或没有响应的子进程。
cell-memory-limit = 第 { $cell } 个单元格达到内存上限（{ $memory_mb } MB）而被中止。
cell-disk-limit = 第 { $cell } 个单元格写入的文件达到上限（{ $disk_mb } MB）而被中止。
cell-process-limit = 第 { $cell } 个单元格因进程数（最多 { $processes } 个）或打开的文件数达到上限而被中止。
cell-crashed = 第 { $cell } 个单元格使 Python 崩溃，其余单元格已跳过它继续运行。
cell-not-run = 笔记本已用完 { $total_cpu_s } 秒的总时间，从第 { $cell } 个单元格起没有运行。
cell-assert = 第 { $cell } 个单元格第 { $line } 行的 `assert` 不成立。这本身不扣分，单元格已继续运行。
cell-event-redirect = 第 { $cell } 个单元格：已用作业自带的数据文件代替 `{ $detail }`。
cell-event-install = 第 { $cell } 个单元格：评分时不安装软件，已跳过 `{ $detail }`。
cell-event-colab = 第 { $cell } 个单元格用到了 Google Colab，已模拟运行。
cell-event-input = 第 { $cell } 个单元格在等待键盘输入，但评分时无人输入。请把值直接写在代码里。
cell-event-exit = 第 { $cell } 个单元格调用了 `exit`，只结束了该单元格。
cell-event-shadow = 你的文件 `{ $detail }` 与 Python 模块同名，请改名。
cell-event-output-cut = 第 { $cell } 个单元格输出过多，已截断。这不扣分。
cell-starter = 这份笔记本与初始模板完全相同。请确认已经保存，并且交的是正确的文件。
cell-other-assignment = 这份笔记本几乎没有“{ $title }”要求的变量和函数，可能是另一份作业。
cell-not-attempted = 笔记本中既没有实验，也没有任何书面回答。
cell-stale = 第 { $cell } 个单元格保存的输出，与从头运行代码得到的不一致。
cell-grader-error = 评分程序处理这份笔记本时出错。这不是学生的问题，没有给出分数。
cell-grader-error-detail = 请重新评分；如果仍然出错，请报告以下信息：{ $error }
cell-ran-elsewhere = { $cause }你保存时它运行正常，所以由老师判定。
cell-path = 单元格 { $cell } 需要的文件或网络连接在这里没有：`{ $error }`。
cell-editor = 单元格 { $cell } 用到的 `{ $name }` 只有你的编辑器才会定义。
cell-passed-over = { $cause }这条语句已跳过，不扣分。
cell-clock = 单元格 { $cell } 用时钟做随机种子，所以每次运行的结果都不同。评分时改用了一个固定的种子。
cell-newer-python = 第 { $cell } 个单元格可能需要比这里更新的 Python：`{ $error }`。
cell-older-pandas = 代码依赖 pandas 2 的行为，因此按 pandas 2 的方式评分。在 pandas 3 中请写成 `df["a"] = df["a"].fillna(0)`、`df.loc[rows, "a"] = 0`、`s.iloc[0]` 和 `df.select_dtypes("string")`。
cell-raised-and-why = { $raised }{ $why }
cell-undefined = 没有任何单元格定义或导入 `{ $name }`。
cell-spelt-alike = 第 { $cell } 个单元格第 { $line } 行写的是 `{ $name }`。如果指的是同一个，请把两处都按讲义拼写。
cell-overwritten-function = 第 { $cell } 个单元格第 { $line } 行把 `{ $name }` 用作了变量名，所以它不再是函数。请在那里换一个名字。
cell-called-from = 这个函数是从第 { $cell } 个单元格第 { $line } 行调用的，请同时检查传给它的参数。
cell-also-undefined = 第 { $cell } 个单元格第 { $line } 行用到了 `{ $name }`，但没有任何单元格定义它。{ $why }
