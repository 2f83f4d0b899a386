verify-solution = 检查“{ $check }”：{ $name } 应当通过，结果却是 { $status }。{ $why }
verify-unstable = 检查“{ $check }”：参考解答每次运行的结果不同。请给随机步骤设置种子，并在模板中写明。
verify-starter = 检查“{ $check }”：未改动的模板就能得分。请从模板中删去答案，或设置 `provided = true`。
verify-still = 检查“{ $check }”：隐藏数据没能让答案变动十倍容差，直接写入数字也能通过。请在 `[hidden] variables` 中列出数据、收紧容差，或设置 `constant = true`。
verify-tight = 检查“{ $check }”：容差太紧，用 float32 算出的正确答案也无法通过。请把 `rtol` 设为至少 1e-5。
verify-loose = 检查“{ $check }”：容差太松，错误“{ $mistake }”也能通过。请调小 `rtol` 或 `atol`。
verify-uncaught = 错误“{ $mistake }”没有被扣分。请为它会改变的值添加检查。
verify-unnamed = 错误“{ $mistake }”被扣了分，却没有被识别出来：它会报错，或与另一个错误的结果相同。检查“{ $check }”的说明是：{ $why }
verify-example = { $file }，{ $what }：预期 { $want }，实际 { $got }。{ $why }
verify-no-example = expected.toml 列出了 { $files }，但 { $folder } 中没有。
verify-label = 起始笔记本中没有标着 "{ $label }" 的位置，学生的回答会找不到。请在 `labels` 中使用起始笔记本的原话。
verify-keep = [hidden] keep：数据文件中没有 `{ $name }` 这一列。{ $suggestion }
verify-summary = { $count ->
        [0] 没有问题
       *[other] { $count } 个问题
    }
verify-step = 正在测试评分规则……
verify-unwinnable = 检查项“{ $check }”：把参考解答填入起始笔记本后仍不能通过。请让起始笔记本给出的代码与参考解答一致。{ $why }
verify-secret = { $file } 含有 { $source } 中的一行：`{ $line }`。请删去它；如果学生可以看到这一行，请在该行末尾加上 `{ $mark }`。
verify-marked = { $file } 含有带标记的答案或隐藏测试：`{ $line }`。
verify-emptied = 第 { $cell } 个单元格的函数即使只返回 0 也不扣分。请添加用到其结果的检查项或测试。
verify-unfair = { $checks }：{ $kind ->
        [numbering] 簇的编号不同时会扣分。请设置 `any_numbering` 或 `any_order`。
        [sign] 成分的符号相反时会扣分。请设置 `any_sign`。
        [set] 集合的顺序不同时会扣分。请设置 `any_order`。
       *[float32] 数据以 float32 保存时会扣分。请调大 `rtol`。
    }
verify-exposed = 这些隐藏测试与笔记本在同一个进程中运行，笔记本有可能找到它们：{ $checks }。
verify-free-tests = 未作答的起始笔记本也能通过这些测试：{ $checks }。
verify-slips = 会改变结果的失误共 { $total } 个：{ $caught } 个扣分，{ $review } 个转人工复核，{ $survive } 个不扣分。
verify-no-slips = 试过的失误都不改变结果。
verify-survivor = 第 { $cell } 个单元格这样改也不扣分：
verify-fair = 无害的改动都不扣分。
verify-winnable = 起始笔记本补全后可以得到满分。
verify-no-secrets = 学生包中没有参考解答或隐藏测试的任何一行。
