release-stale = { $path } holds files that are not part of the assignment: { $files }. Students would get them. Move them away, or choose a new folder.
release-secrets = Nothing was released, because students would get part of the solution or of a hidden test:
