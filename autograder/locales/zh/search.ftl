search-in-variable = 单元格 { $cell } 的 `{ $name }`
search-in-output = 单元格 { $cell } 的输出
search-found = 你的答案是在{ $place }里找到的。
search-unproved = 答案似乎在{ $place }里，但不能确定。由老师判定。
search-no-function = 用这个函数算出的值是对的，所以由老师判定。
search-cannot-tell = 笔记本里没有 `{ $name }`，它可能用了别的名字。请改用这个名字，否则由老师判定。
search-not-run = 没有找到答案，但第 { $cell } 个单元格在这里无法运行，答案可能与它有关。将由老师判断。
