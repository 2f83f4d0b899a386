uploads-not-handed-in = 最新上传的 { $file } 只做了自查，没有正式提交，因此不参与评分。
uploads-damaged = { $file } 缺失、已损坏，或来自更新版本的 autograder。请从备份恢复，或升级 autograder。
