verify-summary = { $folder }：{ $count ->
        [0] 通过
       *[other] { $count } 个问题
    }
verify-solution = 检查“{ $check }”：{ $name } 应当通过，结果却是 { $status }。{ $why }
verify-unstable = 检查“{ $check }”：参考答案每次运行的结果不同。请给随机步骤设置种子，并在模板中写明。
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
