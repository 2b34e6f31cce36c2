# Logging settings that change nothing. Without them, pyswarms takes over the root logger and writes report.log.
version: 1
incremental: true
