frontend-saved = 检查的是 { $file } 在 { $time } 保存的版本。之后的修改请先保存再检查。
frontend-live = 检查的是 Colab 中当前打开的笔记本。
frontend-cell =
    自查：先保存笔记本，再运行这个单元格。交作业时不必删掉它。
    在 Colab 上，请先上传老师发的整个文件夹，并用 %cd 进入该文件夹。
frontend-which-notebook = 无法确定当前是哪个笔记本，因此没有检查。请把它保存到老师发的文件夹中，再运行这个单元格；或者在新的单元格中运行下面的命令（换成你的文件名）：!"{ $python }" selfcheck/autograder.pyz my.ipynb
frontend-colab-silent = 没能从 Colab 取得当前的笔记本，因此没有检查。请再运行一次这个单元格。如果仍然不行，请下载笔记本，上传到老师发的文件夹中，再在新的单元格中运行下面的命令（换成你的文件名）：!python selfcheck/autograder.pyz my.ipynb
frontend-old-python = 自查需要 Python 3.11 或更新的版本，当前是 { $version }。
frontend-installing = 正在 { $folder } 中安装自查工具，需要联网，大约一分钟。你已安装的库不会被改动。
frontend-newer-libraries = 你的这些库版本太旧，自查会改用自带的较新版本来运行笔记本：{ $names }。
frontend-not-installed =
    自查工具安装失败，你的环境没有任何改动。请确认这台电脑上 `pip install` 可用（可换用国内镜像源），然后重试。
    { $cause }
