# c50_predict.R TRAINING CASES: the seconds that C5.0's rules take to predict the last column of
# the cases, once these are in memory; then those spent in its C core, by the profiler.
suppressMessages(library(C50))
paths <- commandArgs(trailingOnly = TRUE)
training <- read.csv(paths[1], na.strings = "?", stringsAsFactors = TRUE)
cases <- read.csv(paths[2], na.strings = "?", stringsAsFactors = TRUE)
goal <- ncol(training)
model <- C5.0(training[-goal], training[[goal]], rules = TRUE)
profile <- tempfile()
Rprof(profile)
seconds <- system.time(answers <- predict(model, cases[-goal]))[["elapsed"]]
Rprof(NULL)
stopifnot(length(answers) == nrow(cases))
cat(seconds, summaryRprof(profile)$by.total["\".C\"", "total.time"], "\n")
