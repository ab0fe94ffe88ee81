# Serves r.py: each line read, a seed to run with or "result", gets one line in reply.
# Arguments: a package, a file of doubles by column, its rows and columns, and the code that sets
# up, runs and reads the result.
args <- commandArgs(trailingOnly = TRUE)
if (!suppressMessages(require(args[1], character.only = TRUE, quietly = TRUE))) quit()
rows <- as.integer(args[3])
x <- matrix(readBin(args[2], "double", rows * as.numeric(args[4])), nrow = rows)
code <- lapply(args[5:7], function(text) parse(text = text))
invisible(eval(code[[1]]))

reply <- function(words) {
  cat(paste0(paste(words, collapse = " "), "\n"))
  flush(stdout())
}

requests <- file("stdin", "r")
reply("ready")
while (length(request <- readLines(requests, 1)) > 0) {
  if (request == "result") {
    reply(sprintf("%.17g", eval(code[[3]])))
  } else {
    set.seed(as.integer(request))
    fit <- eval(code[[2]])
    reply("done")
  }
}
