release-stale = { $path } 中有不属于这份作业的文件：{ $files }。学生会一并拿到。请把它们移走，或另选一个新文件夹。
release-secrets = 没有发布，因为学生会得到参考解答或隐藏测试的一部分：
