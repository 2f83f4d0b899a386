test-empty = 需要 `code`，或者 `hidden = true` 及对应的文件。
test-not-python = 测试不是合法的 Python（{ $error }）。
test-no-place = “{ $text }”必须恰好出现在起始笔记本的一个单元格中，现在出现在 { $count } 个中。
test-deferred = 这一项在评分时由隐藏测试判定。
test-solution-fails = 教师的参考解答在这里也没有通过这项测试，因此由教师判定。
test-astray = 每次运行测试时，你的代码给出的结果都不同，因此由教师判定。
test-unwritten = 这一部分还没有写。
test-partial = 测试给出了部分分数。
test-hidden-fails = 有一项隐藏测试没有通过。想一想题目提到、而你还没有试过的情况。
test-hidden-raises = 有一项隐藏测试以 `{ $error }` 结束。想一想题目提到、而你还没有试过的情况。
test-too-slow = 测试没有在限定时间内结束。
test-fails = 测试的这一行没有通过：`{ $line }`。
test-raises = 它以 `{ $error }` 结束。
test-shows = 它显示 `{ $got }`，应当显示 `{ $want }`。
test-says = 测试的提示：{ $text }
test-got = 你的值是 `{ $got }`。
test-manual-awaits = 这一部分由教师评分。
test-manual-no-place = 没有找到起始笔记本中这一部分前后的单元格，因此由教师查找。
