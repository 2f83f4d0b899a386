written-awaits = 本题由老师评分。
written-unfilled = 本题还没有填写。请把占位文字换成你自己的话。
written-absent = 没有找到本题的回答。请在 Markdown 单元格里以“{ $label }：”开头作答。
written-no-label = 没有找到“{ $label }”这个标签，老师会在你写的其他文字里查找本题的回答。
written-too-much = 笔记本的文字超过 { $limit } 个字符，这一项由老师人工查找。
written-unsure = 占位文字还在，请确认你已经作答。
written-short = { $unit ->
    [words] 篇幅偏短：现有 { $length } 个英文单词，要求至少 { $limit } 个。
   *[characters] 篇幅偏短：现有 { $length } 字，要求至少 { $limit } 字。
}
written-long = { $unit ->
    [words] 篇幅偏长：现有 { $length } 个英文单词，要求至多 { $limit } 个。
   *[characters] 篇幅偏长：现有 { $length } 字，要求至多 { $limit } 字。
}
