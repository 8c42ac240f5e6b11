# Prints the best time of C5.0's C core, learning rules, on each table: Rscript c50_core.R N CSV...
# The class is the last column. R's own work around the core is not timed.
suppressMessages(library(C50))
arguments <- commandArgs(trailingOnly = TRUE)
best <- Inf
timed_call <- function(...) {
  inputs <- list(...)
  start <- Sys.time()
  result <- do.call(base::.C, inputs)
  best <<- min(best, as.numeric(Sys.time() - start, units = "secs"))
  result
}
fit <- C50:::C5.0.default
environment(fit) <- list2env(list(.C = timed_call), parent = asNamespace("C50"))
for (path in arguments[-1]) {
  table <- read.csv(path, na.strings = "?", stringsAsFactors = TRUE, tryLogical = FALSE)
  table <- Filter(function(column) length(unique(column)) > 1, table) # C5.0 refuses a constant
  for (column in names(table)) {
    if (is.factor(table[[column]])) levels(table[[column]]) <- make.names(levels(table[[column]]), TRUE)
  }
  best <- Inf
  for (run in seq_len(as.integer(arguments[1]))) {
    model <- fit(table[-ncol(table)], table[[ncol(table)]], rules = TRUE)
    stopifnot(model$size > 0)
  }
  cat(best, "\n")
}
