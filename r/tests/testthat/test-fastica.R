test_that("fastICA's fields obey that package's equations", {
  data <- mixture()
  for (algorithm in c("parallel", "deflation")) {
    result <- fastICA(data$x, 3, algorithm, "exp")
    expect_equal(result$X, sweep(data$x, 2, colMeans(data$x)))
    expect_equal(result$X %*% result$K %*% result$W, result$S)
    expect_equal(result$S %*% result$A, unname(result$X))
    expect_equal(crossprod(result$W), diag(3))
    expect_gt(min(recovery(data$sources, result$S)), 0.99)
  }
  expect_message(fastICA(data$x, 5), "so it is 3")
  expect_error(fastICA(data$x, 3, alpha = 3), "logcosh_scale")
  expect_error(fastICA(data$x, 3, w.init = diag(2)), "initial_rotation")
  expect_warning(fastICA(data$x, 3, maxit = 1), class = "ica_not_converged")
})

test_that("fastICA takes the CRAN package's arguments, and gives its results", {
  skip_if_not_installed("fastICA")
  expect_identical(formals(fastICA), formals(fastICA::fastICA))
  x <- mixture()$x
  for (arguments in list(list(3), list(2, alpha = 2, w.init = diag(2)), list(3, row.norm = TRUE))) {
    ours <- do.call(fastICA, c(list(x, tol = 1e-6), arguments))
    theirs <- do.call(fastICA::fastICA, c(list(x, tol = 1e-12), arguments))
    expect_identical(lapply(ours, dim), lapply(theirs, dim))
    expect_equal(c(ours$X), c(theirs$X))
    expect_equal(abs(ours$K), abs(theirs$K))
    expect_gt(min(recovery(theirs$S, ours$S)), 1 - 1e-6)
  }
  ours <- suppressWarnings(fastICA(x, 2, method = "C", row.norm = TRUE))
  capture.output(theirs <- fastICA::fastICA(x, 2, method = "C", row.norm = TRUE))
  expect_equal(c(ours$X), c(scale(theirs$X, scale = FALSE)), tolerance = 1e-4)
})
