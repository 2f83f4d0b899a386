sandbox-unavailable =
    这台电脑无法在沙箱中运行笔记本：{ $reason }
    下一步：{ $step }
    没有沙箱，学生的代码可以读取参考答案或改动你的文件。只有在所有笔记本都可信时，才可加上 --no-sandbox。
sandbox-not-linux = 沙箱只支持 Linux。
sandbox-no-landlock = 系统没有 Landlock，或禁止使用它（{ $detail }）。
sandbox-landlock-off = Landlock 没有启用。
sandbox-no-seccomp = 无法使用 seccomp（{ $detail }）。
sandbox-breach = 沙箱自检没有通过（{ $detail }）。
sandbox-unreadable = 沙箱中的笔记本无法读取 { $detail }，因为 Landlock 在那个文件系统上不起作用。
sandbox-unwritable = 沙箱中的笔记本无法使用 { $detail }，那个文件系统缺少沙箱需要的功能。

sandbox-step-windows = 在 PowerShell 中运行 `wsl --install`，然后在 WSL2 里安装并运行 autograder。
sandbox-step-machine = 在 Linux 容器或虚拟机（内核 5.13 及以上）中运行 autograder。
sandbox-step-wsl1 = 当前是 WSL1。请在 PowerShell 中运行 `wsl --set-version 名称 2`，名称可用 `wsl --list` 查看。
sandbox-step-wsl2 = 在 PowerShell 中依次运行 `wsl --update` 和 `wsl --shutdown`。如果使用 Docker Desktop，也请升级它。
sandbox-step-boot = 在内核启动参数的 `lsm=` 列表中加上 `landlock`，然后重启。使用容器时，要在宿主机上修改。
sandbox-step-container = 用 Docker 23 及以上版本或 Podman 运行这个容器，宿主机内核须为 5.13 及以上。当前内核是 { $release }。
sandbox-step-kernel = 安装带 Landlock 的 Linux 5.13 及以上内核（x86-64 或 ARM64），Ubuntu 22.04 和 Debian 12 自带的即可。当前内核是 { $release }。
sandbox-step-move-python = 在 Linux 自己的磁盘上（例如 ~/venv）新建虚拟环境并安装 autograder，不要放在 Windows 分区或共享文件夹中。课程文件夹不必移动。
sandbox-step-move-scratch = 把 TMPDIR 设为 Linux 自己磁盘上的文件夹：`export TMPDIR=/tmp`。

sandbox-doctor-system = 系统：{ $system }，{ $python }
sandbox-doctor-versions = 版本：{ $versions }
sandbox-doctor-scratch = 临时目录：位于 { $folder }
sandbox-doctor-forked = Kernel：正常，从预热的模板进程快速启动。
sandbox-doctor-fresh = Kernel：正常，每次运行都重新启动（比在 Linux 上慢）。
sandbox-doctor-font = 图中的中文字体：{ $name }。
sandbox-doctor-no-font = 图中的中文字体：没有找到，中文会显示为方框。在 Debian 或 Ubuntu 上可运行 `sudo apt install fonts-noto-cjk`。
sandbox-doctor-on =
    沙箱：已启用（Landlock ABI { $abi }、seccomp、无特权）。
      经测试，kernel 无法读写、截断自己目录之外的文件或修改其权限，
      无法打开 TCP、UDP 或 Unix 套接字，也无法向其他进程发送信号或读取其内存。
sandbox-doctor-signals = 在这个 Linux 版本上，只有笔记本自己的 Python 代码能结束它的子进程，shell 的 `kill` 命令不能。

sandbox-unsupported = 当前的 autograder 不支持已安装的 { $module } 版本，因此没有用它评分。请升级 autograder，或安装该库较早的版本。
