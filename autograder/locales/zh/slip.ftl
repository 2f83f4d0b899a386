slip-sign = 大小正确，但正负号反了。请检查减法的顺序。
slip-sign-title = 正负号相反
slip-factor = 结果是正确值的 { $factor } 倍。{ $whole ->
        [yes] 请检查是否多了或少了常数，或把求和与求平均弄混了。
       *[no] 请检查所乘或所除的数。
    }
slip-factor-hint = 结果与正确值相差一个常数倍。请检查是否多乘或漏乘了常数，或者把求平均写成了求和。
slip-factor-title = 相差一个常数倍
slip-percent = 结果是百分数，应当给出 0 到 1 之间的小数。
slip-percent-title = 用百分数代替了小数
slip-rounded = 过早做了四舍五入（保留 { $places } 位小数）。请保留完整的值，只在打印时取整。
slip-rounded-title = 过早四舍五入
slip-order = 数字都对，但顺序不对。
slip-order-title = 顺序不对
slip-labels = 数值都对，但对应的标签不对。请检查每个名称对应的是哪个结果。
slip-labels-title = 标签对调
slip-transposed = 行和列颠倒了。
slip-transposed-title = 行列颠倒
slip-broadcast = 形状为 ({ $n }, 1) 的列与形状为 ({ $n },) 的向量一起运算，被 NumPy 广播成了 ({ $n }, { $n })。请用 `.ravel()` 把其中一个展平。
slip-broadcast-title = 列向量与一维向量被广播
slip-unstable = 它每次运行都不一样。请给每个随机步骤设置课程指定的种子。
slip-unstable-title = 每次运行结果不同
slip-near-name = `{ $name }` 中没有答案，但笔记本里有 `{ $found }`。请使用完全一致的名称。
slip-near-name-title = 变量名略有出入
slip-stub = 第 { $cell } 个单元格已经写了代码，但还留着 `raise NotImplementedError`。请删掉这一行。
slip-stub-undoes = { $count ->
    [1] 第 { $cell } 个单元格第 { $line } 行是模板的占位语句，它覆盖了你在上面写好的 { $names }。请删掉占位语句。
   *[other] 第 { $cell } 个单元格从第 { $line } 行起还留着 { $count } 条模板的占位语句，它们覆盖了你在上面写好的 { $names }。请删掉这些占位语句。
}
slip-stub-title = 没有删除占位语句
slip-in-markdown = 第 { $cell } 个单元格定义了 `{ $name }`，但它是文本单元格，不会运行。请把类型改为“代码”。
slip-in-markdown-title = 代码写在了 Markdown 单元格里
slip-full-width = 第 { $cell } 个单元格第 { $line } 行有全角字符 `{ $found }`。请切换到英文输入法，改成 `{ $plain }`。
slip-full-width-title = 代码中有全角标点
slip-out-of-order = 第 { $cell } 个单元格用到了 `{ $name }`，但它到第 { $later } 个单元格才定义。请调整顺序，保证“重启并全部运行”能通过。
slip-out-of-order-title = 单元格顺序颠倒
slip-flat = 所有预测值几乎相同，模型没有用上输入。
slip-flat-title = 预测是一条水平线
slip-scaled = 预测值远小于数据本身，请先还原缩放。
slip-scaled-title = 预测值没有还原缩放
slip-old-knob = 用原来的 { $knobs } 时它是对的，用你选的值就不对了。请在课程允许的范围内取值，并用这个变量计算，不要直接写数字。
slip-old-knob-title = 没有跟随改动的设置
slip-past-limit-title = 设置超出了允许的范围
slip-no-return = `{ $name }` 没有 `return`，调用它只会得到 `None`。请在末尾用 `return` 返回结果，缩进要与函数体一致。
slip-no-return-title = 函数没有 `return`
