sandbox-unavailable =
    Notebooks cannot be confined on this computer: { $reason }
    Next step: { $step }
    Unconfined, a submission could read the solutions or change your files. Only if you trust every notebook, add --no-sandbox.
sandbox-not-linux = the sandbox needs Linux.
sandbox-no-landlock = Landlock is missing or blocked ({ $detail }).
sandbox-landlock-off = Landlock is switched off.
sandbox-no-seccomp = seccomp cannot be used ({ $detail }).
sandbox-breach = the sandbox failed its self-test ({ $detail }).
sandbox-unreadable = a confined notebook could not read { $detail }, because Landlock does not work on that file system.
sandbox-unwritable = a confined notebook could not work in { $detail }, whose file system lacks something that the sandbox needs.

sandbox-step-windows = run `wsl --install` in PowerShell, then install and run autograder inside WSL2.
sandbox-step-machine = run autograder in a Linux container or virtual machine (Linux 5.13 or newer).
sandbox-step-wsl1 = this is WSL1. In PowerShell, run `wsl --set-version NAME 2`, with the name that `wsl --list` shows.
sandbox-step-wsl2 = in PowerShell, run `wsl --update` and then `wsl --shutdown`. Update Docker Desktop too, if you use it.
sandbox-step-boot = add `landlock` to the `lsm=` list on the kernel's command line, and restart. In a container, that is done on its host.
sandbox-step-container = run this container with Docker 23 or newer, or Podman, on a host with Linux 5.13 or newer. This one has { $release }.
sandbox-step-kernel = install Linux 5.13 or newer with Landlock, on x86-64 or ARM64, as Ubuntu 22.04 and Debian 12 have. This is { $release }.
sandbox-step-move-python = make the virtual environment, and install autograder, on Linux's own disk (say in ~/venv), not on a Windows drive or a shared folder. The course may stay where it is.
sandbox-step-move-scratch = set TMPDIR to a folder on Linux's own disk: `export TMPDIR=/tmp`.

sandbox-doctor-system = System: { $system }, { $python }
sandbox-doctor-versions = Versions: { $versions }
sandbox-doctor-scratch = Scratch folders: in { $folder }
sandbox-doctor-forked = Kernel: works, forked from a warm template.
sandbox-doctor-fresh = Kernel: works, started afresh for each run (slower than on Linux).
sandbox-doctor-font = Chinese text in figures: { $name }.
sandbox-doctor-no-font = Chinese text in figures: no font, so it is drawn as boxes. On Debian or Ubuntu: `sudo apt install fonts-noto-cjk`.
sandbox-doctor-on =
    Sandbox: on (Landlock ABI { $abi }, seccomp, no capabilities).
      A test kernel could not read, write, truncate or chmod a file outside its folder,
      open a TCP, UDP or Unix socket, signal another process or open its memory.
sandbox-doctor-signals = On this Linux version, only a notebook's own Python code can stop its child processes; a shell's `kill` cannot.

sandbox-unsupported = The installed version of { $module } is one that this autograder cannot work with, so nothing was graded with it. Update autograder, or install an earlier version of that library.
