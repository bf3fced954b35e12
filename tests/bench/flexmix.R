# Prints the seconds that one start of flexmix takes: flexmix.R TABLE CRITERIA CLUSTERS.
# The table's first columns are the criteria.
suppressMessages(library(flexmix))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.table(arguments[1])
criteria <- names(table)[seq_len(as.integer(arguments[2]))]
variables <- reformulate(setdiff(names(table), criteria))
models <- lapply(criteria, function(name) FLXMRglm(reformulate(".", name)))
times <- vapply(1:4, function(seed) {
  set.seed(seed)
  system.time(flexmix(
    variables, table,
    k = as.integer(arguments[3]), model = models, concomitant = FLXPmultinom(variables)
  ))[["elapsed"]]
}, 0)
cat(exp(mean(log(times))))
