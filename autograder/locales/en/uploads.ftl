uploads-not-handed-in = The newest upload, { $file }, was checked but not handed in, so it is not graded.
uploads-damaged = { $file } is missing or damaged, or comes from a newer version of autograder. Restore it from a backup, or upgrade autograder.
