sandbox-unavailable =
    这台电脑无法在沙箱中运行笔记本：{ $reason }
    没有沙箱，学生的代码可以读取参考答案或改动你的文件。请任选一种办法：
      - Windows：运行 `wsl --install`，然后在 WSL2 里安装并运行 autograder。
      - macOS 或 Linux：使用 Linux 容器或虚拟机（内核 6.2 及以上）。
      - 如果所有笔记本都可信，可加上 --no-sandbox。时间限制仍然有效，结果中会注明未使用沙箱。
sandbox-not-linux = 沙箱只支持 Linux。
sandbox-self-test-failed = 沙箱需要启用了 Landlock 的 Linux 6.2 及以上内核，而自检没有通过（{ $reason }）。

sandbox-doctor-system = 系统：{ $system }，{ $python }
sandbox-doctor-versions = 版本：{ $versions }
sandbox-doctor-scratch = 临时目录：位于 { $folder }
sandbox-doctor-forked = Kernel：正常，从预热的模板进程快速启动。
sandbox-doctor-fresh = Kernel：正常，每次运行都重新启动（比在 Linux 上慢）。
sandbox-doctor-on =
    沙箱：已启用（Landlock ABI { $abi }、seccomp、无特权）。
      经测试，kernel 无法读写、截断自己目录之外的文件或修改其权限，
      无法打开 TCP、UDP 或 Unix 套接字，也无法向其他进程发送信号或读取其内存。
sandbox-doctor-signals = 在这个 Linux 版本上，只有笔记本自己的 Python 代码能结束它的子进程，shell 的 `kill` 命令不能。

sandbox-unsupported = 当前的 autograder 不支持已安装的 { $module } 版本，因此没有用它评分。请升级 autograder，或安装该库较早的版本。
