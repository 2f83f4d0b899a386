draft-bad-name = “{ $name }”不能用作文件夹名。请只用文字、数字、- 和 _。
draft-exists = { $path } 已存在。请用 --name 另取名字，或先删除它。
draft-bad-marker = 第 { $cell } 个单元格：“{ $marker }”没有配对。每个 BEGIN 都要在同一单元格中有对应的 END，且不能嵌套。
draft-fails = 第 { $cell } 个单元格出错（{ $error }）。笔记本必须能离线从头运行到尾，数据文件和模块要放在它旁边。
draft-nothing = 其中没有可检查的内容。请把每个答案存入变量，或由函数返回。
draft-unparsed = 第 { $cell } 个单元格不是纯 Python 代码，其中的内容不会被检查，也只会隐去带标记的解答。
draft-unparsed-marker = 第 { $cell } 个单元格不是纯 Python 代码，无法隐去其中带 `# SOLUTION` 的行。请把这些行移到单独的单元格，或放在 BEGIN SOLUTION 和 END SOLUTION 之间。
draft-same-name = 这两个文件都会变成 { $name }：{ $files }。请给其中一个改名，或把它们移到笔记本所在的文件夹中。
draft-constant = 这些答案不随隐藏数据变化，直接粘贴数值也能通过：{ $checks }。
draft-next =
    发给学生前请先读一遍 starter.ipynb：其中保留了你的文字和注释。评分命令：
      autograder grade { $folder } 提交文件夹
draft-label = 回答{ $number }
draft-slot = **{ $label }：**【请在此处作答】
draft-about = 这是草稿。可修改分值、添加 `hint`、删去不评分的项，然后运行 `autograder verify`。期望值由参考解答算出。
draft-about-setup = 新生成的输入，与你的笔记本传入的相仿。
draft-about-section = 这个名字被重复使用，因此只认该标题下赋的值。
draft-about-constant = 这个答案不随隐藏数据变化，直接粘贴数值也能通过。
draft-about-labels = 该标签下的文字由你用 `autograder review` 批改。
draft-about-knob = 学生改动可调参数不会失分。不允许改动的请删去。
draft-about-variables = 笔记本自己生成的数据。第二次运行时会改变它，以发现粘贴的数值。
draft-about-enabled = 没有检查项用到隐藏数据，或者参考解答在隐藏数据上出错。
draft-bad-block = 第 { $cell } 个单元格：“{ $marker }”没有配对。Otter 的每个块都需要 BEGIN 和 END。
draft-bad-question = 第 { $cell } 个单元格：题目或测试的设置不是合法的 YAML，或者分值不是数字。
draft-cell-fails = 第 { $cell } 个单元格在这里出错（{ $error }），参考解答跳过了它余下的部分。
draft-cell-cut = 未检查：第 { $cell } 个单元格。它在这里出错（{ $error }），参考解答和学生版都略去了它余下的部分。
draft-test-fails = 参考解答没有通过第 { $cell } 个单元格的测试：`{ $line }`（{ $error }）。你给它的分数改为人工评分。
draft-no-points = 未检查：第 { $cell } 个单元格。没有测试涉及它，你的标记也没有给它分数。
draft-no-knob = 第 { $cell } 个单元格有实验记录的标签，但提供给学生的设置都不影响任何数值，因此没有生成实验。
draft-unchecked = 未检查：`{ $name }`（第 { $cell } 个单元格）。{ $why }
draft-why-unstable = 它每次运行都不同：其中的随机步骤没有学生可见的种子。
draft-why-chance = 它取决于集合的顺序，而这个顺序是偶然的。请先排序。
draft-why-wording = 它只有打印输出。如需检查，请在题目中写明输出的原文，并单独用一行调用它。
draft-why-no-result = 笔记本没有从它得到可比较的值。请加一行代码打印一个结果。
draft-why-reused = 它后来被覆盖，而且没有各自的标题把两者分开。
draft-why-unused = 笔记本从未使用它。请加一行调用它的代码。
draft-why-draws = 它会抽取随机数，而正确的写法可能按别的顺序抽取。
draft-why-returns-nothing = 它没有返回值，也不修改任何参数。
draft-why-returns-object = 它返回的对象没有可比较的值，笔记本也没有从中取出这样的值。
draft-why-no-inputs = 无法写出与你的输入类似、又能让它给出有限值的输入。
draft-why-iterator = 它是迭代器，查看一次就会耗尽。请保存它的 `list(…)`。
draft-why-large = 它太大，无法比较。
draft-why-file = 这个文件无法按文本、CSV、JSON、Excel 或 `.npy` 读回。
draft-why-object = `{ $type }` 没有可比较的值，笔记本也没有从中取出这样的值。
draft-written =
    已生成 { $folder }；参考解答在 { $private }。
      总分：{ $points }
      检查项：{ $checks }
      可调参数：{ $knobs }
      发给学生的文件：{ $files }
draft-step-reading = 正在运行笔记本……
draft-step-answers = 正在试验各个答案……
draft-step-tests = 正在试验各项测试……
draft-test = { $name }：测试
draft-hidden-test = { $name }：隐藏测试
draft-module = 请在本笔记本所在的文件夹中编写 `{ $file }`，并一同提交。可以从下面的代码开始：
draft-blank = 【填写】
draft-part-change = 实验：只改一处
draft-part-prediction = 实验：改前预测
draft-part-values = 实验：旧值与新值
draft-part-results = 实验：运行结果
draft-part-order = 实验：先预测后改动
draft-about-before = 下一个单元格中的一行。
draft-about-after = 这两行之间的单元格由你用 `autograder review` 评分。
draft-about-hidden = 评分时运行参考解答文件夹中这一项的文件 tests/ID.py。
draft-about-in-notebook = 这项测试必须与笔记本在同一个进程中运行，笔记本有可能找到它。
draft-about-any-numbering = 各组可以任意编号。
draft-about-any-sign = 每个成分可以取相反的符号。
draft-about-any-order = 各项的顺序不限。
draft-about-in-order = 顺序也要正确。
draft-no-value = 未检查：第 { $cell } 个单元格。它没有保存可供比较的值。
draft-handed-out = 文字似乎提出了要求，但这些单元格只是读取、设置或显示数值，因此起始笔记本完整保留了它们：{ $cells }。若想自己决定，请把解答放在 `### BEGIN SOLUTION` 与 `### END SOLUTION` 之间。
