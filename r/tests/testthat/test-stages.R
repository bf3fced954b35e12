test_that("every stage that the library lists runs, and keeps the names", {
  data <- shops()
  stages <- ica_stages()
  expect_true(all(c("whiten", "local_rpca", "infomax") %in% rownames(stages)))
  for (stage in rownames(stages)) {
    y <- if (stages[stage, "needs_criteria"]) data["sales"]
    fit <- suppressWarnings(ica_fit(data[c("temp", "price", "visits")], stage, y))
    expect_identical(tail(fit$stages, 1), stage)
    expect_identical(rownames(ica_get(fit, "mixing", 1)), c("temp", "price", "visits"))
    expect_identical(rownames(predict(fit, data, "sources", cluster = 1)), rownames(data))
    expect_identical(rownames(as.matrix(residuals(fit))), rownames(data))
    expect_output(print(summary(fit)), "600 rows, 3 variables")
    for (name in rownames(ica_arrays())) ica_get(fit, name)
  }
})

test_that("rotations recover the sources", {
  data <- mixture()
  for (stage in c("fastica", "infomax", "nonlinear_pca")) {
    expect_no_warning(fit <- ica_fit(data$x, stage))
    expect_gt(min(recovery(data$sources, predict(fit))), 0.99)
  }
})

test_that("AMICA's likelihood is that of its rows, and its sources share less information", {
  x <- mixture()$x
  fit <- ica_fit(x, "amica")
  # No Gaussian fits these sources as well.
  gaussian <- -(3 * log(2 * pi * exp(1)) + log(det(cov(x)))) / 2
  expect_gt(mean(predict(fit, type = "log_likelihood")), gaussian + 0.3)
  expect_gt(ica_information_reduction(fit), ica_information_reduction(ica_fit(x, "whiten")))
})

test_that("a consensus shows how often each component recurs", {
  fit <- ica_fit(mixture()$x, consensus = TRUE, restarts = 10)
  shown <- summary(fit)$clusters[[1]]$components["recurrence", ]
  expect_identical(shown, ica_get(fit, "recurrence"))
  expect_identical(shown > 0.5, c(IC1 = TRUE, IC2 = TRUE, IC3 = TRUE))
})

test_that("whitening agrees with prcomp()", {
  x <- mixture()$x
  theirs <- prcomp(x, rank. = 2)
  fit <- ica_fit(x, "whiten", components = 2)
  expect_equal(abs(diag(cor(predict(fit), theirs$x))), c(PC1 = 1, PC2 = 1))
  expect_equal(fitted(fit), t(theirs$rotation %*% t(theirs$x) + theirs$center))
  expect_equal(residuals(fit), x - fitted(fit))
})

test_that("applying a model is the algebra of its arrays", {
  x <- mixture()$x
  fit <- ica_fit(x)
  sources <- sweep(x, 2, colMeans(x)) %*% coef(fit)
  mixing <- ica_get(fit, "mixing")
  expect_equal(predict(fit), sources)
  expect_equal(ica_rebuild(fit, sources), x)
  expect_equal(ica_remove(fit, "IC2"), x - outer(sources[, 2], mixing[, 2]))
  expect_identical(ica_remove(fit, 2, x, threads = 1), ica_remove(fit, "IC2"))
  expect_equal(ica_correlations(fit), cor(x, sources))
  imported <- ica_from_matrices(t(coef(fit)), colMeans(x))
  expect_equal(predict(imported, x[, 3:1]), sources)
})

test_that("stages run together or one after the other", {
  x <- mixture()$x
  together <- ica_fit(x, c("whiten", "infomax"), components = 2, seed = 3)
  base <- ica_fit(x, "whiten", components = 2)
  expect_identical(coef(ica_fit(x[, 3:1], "infomax", base = base, seed = 3)), coef(together))
  expect_error(ica_fit(x, "infomax", base = base, components = 2), "not read by infomax")
})

test_that("set.seed decides the starts", {
  x <- mixture()$x
  start <- function(seed) {
    set.seed(seed)
    coef(suppressWarnings(ica_fit(x, max_iter = 0)))
  }
  expect_identical(start(1), start(1))
  expect_false(identical(start(1), start(2)))
})

test_that("integer weights equal repeated rows", {
  x <- mixture(500)$x
  counts <- rep(0:3, length.out = 500)
  x[1, 1] <- Inf
  weighted <- ica_fit(x, "whiten", weights = counts)
  expect_equal(coef(weighted), coef(ica_fit(x[rep(1:500, counts), ], "whiten")))
  expect_identical(which(is.na(predict(weighted)[, 1])), 1L)
})

test_that("new rows are matched by name, or by position where there are no names", {
  x <- mixture()$x
  fit <- ica_fit(x)
  expected <- predict(fit)
  expect_identical(predict(fit, data.frame(id = "z", x[, 3:1])), expected)
  expect_identical(predict(fit, unname(x)), expected)
  expect_error(predict(fit, x[, 1:2]), "no column \"c\"")
  expect_error(predict(fit, cbind(x, a = 0)), "more than one column is named \"a\"")
  x[2, 2] <- NA
  expected[2, ] <- NA
  expect_identical(predict(fit, x), expected)
  x[5, 3] <- Inf
  expect_error(predict(fit, x), "\"c\" is infinite in row 5")
})

test_that("a data frame's categories become dummies, for x and for y", {
  data <- shops()
  data$day <- factor(data$day, 3:1)
  fit <- ica_fit(data[c("day", "temp")], "residual_pca", data$town, components = 1)
  expect_identical(c(fit$variables, fit$criteria), c("day=3", "day=2", "day=1", "temp", "y=south"))
  expect_identical(predict(fit, data[2:1, ], cluster = 1, y = data$town[2:1]),
                   predict(fit, cluster = 1)[2:1, , drop = FALSE])
})

test_that("a data frame may hold a matrix", {
  x <- mixture()$x
  frame <- data.frame(a = x[, 1], nir = I(x[, 2:3]))
  fit <- ica_fit(frame, "whiten")
  expect_identical(fit$variables, c("a", "nir.b", "nir.c"))
  expect_equal(predict(fit, frame[2:1]), predict(ica_fit(x, "whiten")))
})

test_that("a double matrix is read in place", {
  x <- mixture(200000)$x
  doubles_at_peak <- function(expression) {
    before <- gc(reset = TRUE)["Vcells", "max used"]
    force(expression)
    gc()["Vcells", "max used"] - before
  }
  fit <- ica_fit(x, components = 1)
  expect_lt(doubles_at_peak(ica_fit(x, components = 1)), length(x) / 4)
  expect_lt(doubles_at_peak(predict(fit, x)), length(x) / 2)
})
