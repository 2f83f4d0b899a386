sandbox-unavailable =
    Notebooks cannot be confined on this computer: { $reason }
    Unconfined, a submission could read the solutions or change your files. Choose one:
      - On Windows, run `wsl --install`, then install and run autograder inside WSL2.
      - On macOS or Linux, use a Linux container or virtual machine (Linux 6.2 or newer).
      - If you trust every notebook, add --no-sandbox. Time limits still apply, and the results say so.
sandbox-not-linux = the sandbox needs Linux.
sandbox-self-test-failed = the sandbox needs Linux 6.2 or newer with Landlock switched on, and its self-test failed ({ $reason }).

sandbox-doctor-system = System: { $system }, { $python }
sandbox-doctor-versions = Versions: { $versions }
sandbox-doctor-scratch = Scratch folders: in { $folder }
sandbox-doctor-forked = Kernel: works, forked from a warm template.
sandbox-doctor-fresh = Kernel: works, started afresh for each run (slower than on Linux).
sandbox-doctor-on =
    Sandbox: on (Landlock ABI { $abi }, seccomp, no capabilities).
      A test kernel could not read, write, truncate or chmod a file outside its folder,
      open a TCP, UDP or Unix socket, signal another process or open its memory.
sandbox-doctor-signals = On this Linux version, only a notebook's own Python code can stop its child processes; a shell's `kill` cannot.

sandbox-unsupported = The installed version of { $module } is one that this autograder cannot work with, so nothing was graded with it. Update autograder, or install an earlier version of that library.
