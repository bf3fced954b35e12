# Rscript r_package.R JOB FILE ROWS COLUMNS THREADS PARAMETER: times a job on a file of doubles, row
# after row, and prints its numbers. r_package.py runs it.

arguments <- commandArgs(trailingOnly = TRUE)
numbers <- as.numeric(arguments[-(1:2)])
x <- matrix(readBin(arguments[2], "double", numbers[1] * numbers[2]), numbers[1], byrow = TRUE)
threads <- numbers[3]
longest_search <- 90 # seconds; each step of the search whitens again, which takes 3 at 64 columns
invisible(parallel::mcaffinity(head(parallel::mcaffinity(), threads)))
set.seed(1)

now <- function() as.numeric(Sys.time())

# As harness.py's: the fastest of as many runs as fit in the budget.
timed <- function(job, budget = 0.6) {
  Sys.sleep(0.15)
  times <- numeric()
  while (sum(times) < budget) {
    start <- now()
    job()
    times <- c(times, now() - start)
  }
  min(times)
}

# Every run from the same start, or the fastest would be the luckiest.
seeded <- function(job) {
  function(...) {
    set.seed(1)
    suppressWarnings(job(...))
  }
}

# As accuracy.py's.
residual <- function(sources) {
  y <- scale(sources) * sqrt(nrow(sources) / (nrow(sources) - 1))
  scores <- tanh(y)
  cross <- crossprod(scores, y) / nrow(y)
  signed <- cross * sign(1 - colMeans(scores^2) - diag(cross))
  max(abs(signed - t(signed))) / 2
}

peer <- function(start, iterations) {
  fastICA::fastICA(x, ncol(x), method = "C", w.init = start, tol = 0, maxit = iterations)
}

# Goes on from each result in steps of a quarter, and credits the peer with the first iteration of
# the step that got there. No `tol` could have stopped it sooner.
iterations_needed <- function(start, tolerance) {
  done <- 0
  deadline <- now() + longest_search
  repeat {
    step <- max(1, done %/% 4)
    result <- peer(start, step)
    reached <- residual(result$S)
    if (reached <= tolerance) return(list(count = done + 1, residual = reached))
    done <- done + step
    if (now() > deadline) return(list(count = done, residual = reached))
    start <- result$W
  }
}

time_fastica <- function(tolerance) {
  start <- matrix(rnorm(ncol(x)^2), ncol(x))
  needed <- iterations_needed(start, tolerance)
  ours <- seeded(function() icalib::fastICA(x, ncol(x), tol = tolerance))
  fit <- seeded(function() icalib::ica_fit(x, tol = tolerance))
  # A first run also pays for fresh memory, which can cost several times the fit.
  c(timed(ours, 3), timed(fit), timed(function() peer(start, needed$count), 3),
    residual(ours()$S), needed$residual)
}

# With the exponent 2, the best memberships leave each row the harmonic sum of its distances.
cmeans_objective <- function(centers) {
  distances <- apply(centers, 1, function(center) colSums((t(x) - center)^2))
  sum(1 / rowSums(1 / distances))
}

time_cmeans <- function(clusters) {
  ours <- seeded(function(...) {
    icalib::ica_fit(x, "fcv", clusters = clusters, components = 0, fuzzifier = 2, ...)
  })
  theirs <- seeded(function(...) e1071::cmeans(x, clusters, ...))
  start <- theirs(iter.max = 1)$membership
  from_start <- function(n) ours(initial_memberships = start, cluster_tol = 0, cluster_max_iter = n)
  each_iteration <- function(run) (timed(function() run(11)) - timed(function() run(1))) / 10
  our_centers <- do.call(rbind, icalib::ica_get(ours(), "center"))
  c(timed(ours), timed(theirs), cmeans_objective(our_centers) / cmeans_objective(theirs()$centers),
    each_iteration(from_start),
    each_iteration(function(n) theirs(iter.max = n, control = list(reltol = 1e-300))))
}

# Both times are of one run, so the machine's noise leaves their ratio alone.
time_binding <- function(seed) {
  inside <- numeric()
  note <- function() inside <<- c(inside, now())
  fit <- function() icalib::ica_fit(x, seed = seed)
  fit()
  suppressMessages(trace("ask_library", as.call(list(note)), exit = as.call(list(note)),
                         print = FALSE, where = asNamespace("icalib")))
  runs <- replicate(10, {
    inside <<- numeric()
    start <- now()
    fit()
    c(now() - start, diff(inside))
  })
  runs[, which.min(runs[1, ])]
}

jobs <- list(fastica = time_fastica, cmeans = time_cmeans, binding = time_binding)
cat(jobs[[arguments[1]]](numbers[4]), "\n")
