# Serves R's OPTICS to optics.py: each line read, "run" or "result", gets one line in reply.
# Arguments: a file of doubles by column, its rows and columns, minPts, metric, p, search, eps.
if (!requireNamespace("dbscan", quietly = TRUE)) quit()
args <- commandArgs(trailingOnly = TRUE)
rows <- as.integer(args[2])
x <- matrix(readBin(args[1], "double", rows * as.numeric(args[3])), nrow = rows)
metric <- args[5]
eps <- if (args[8] == "default") NULL else as.numeric(args[8])
if (metric == "precomputed") x <- as.dist(x)

run <- function() {
  direct <- metric %in% c("euclidean", "precomputed")
  data <- if (direct) x else dist(x, metric, p = as.numeric(args[6]))
  dbscan::optics(data, eps = eps, minPts = as.integer(args[4]), search = args[7])
}

reply <- function(words) {
  cat(paste0(paste(words, collapse = " "), "\n"))
  flush(stdout())
}

requests <- file("stdin", "r")
reply("ready")
while (length(request <- readLines(requests, 1)) > 0) {
  if (request == "run") {
    result <- run()
    reply("done")
  } else {
    reply(sprintf("%.17g", c(result$order, result$reachdist, result$coredist)))
  }
}
