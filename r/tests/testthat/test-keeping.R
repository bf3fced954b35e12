test_that("a fit survives saveRDS, into a new R", {
  data <- shops()
  fit <- local_ica(sales ~ poly(temp, 2) + price + town, data)
  file <- tempfile()
  saveRDS(list(fit, data), file)
  script <- "library(icalib); f <- commandArgs(TRUE); saveRDS(do.call(predict, readRDS(f)), f)"
  expect_identical(system2(file.path(R.home("bin"), "Rscript"), shQuote(c("-e", script, file))), 0L)
  expect_identical(readRDS(file), predict(fit, data))
})

test_that("fits that earlier releases saved give the same answers", {
  files <- dir(test_path("released"), "rds$", full.names = TRUE)
  expect_gt(length(files), 0)
  for (saved in lapply(files, readRDS)) {
    expect_equal(lapply(saved$fits, answers_of, saved$data), saved$answers, tolerance = 1e-10)
  }
})

test_that("forked workers use the parent's fit, and return their own", {
  x <- mixture(50000)$x
  fit <- ica_fit(x, seed = 1)
  work <- function(seed) list(predict(fit, x), ica_fit(x, seed = seed))
  results <- parallel::mclapply(1:2, work, mc.cores = 2)
  expect_identical(results[[2]][[1]], predict(fit, x))
  expect_identical(predict(results[[1]][[2]], x), predict(fit, x))
})

test_that("a model file keeps the names and the categories", {
  data <- shops()
  data$town <- ifelse(data$town == "north", "a \"b\" [\\c]\n", "K\u00f6ln='x'")
  data$side <- ifelse(data$price > 2, "A", "K\u00f6ln='x'")
  fit <- suppressWarnings(local_ica(update(shop_formula, ~ . + side), data))
  file <- tempfile()
  write_ica(fit, file)
  loaded <- read_ica(file)
  expect_identical(loaded$coding$levels, fit$coding$levels)
  expect_identical(coef(loaded), coef(fit))
  expect_identical(predict(loaded, data[1, ]), predict(fit, data[1, ]))
  expect_identical(predict(loaded, fit$rows$x), predict(fit))
  expect_identical(predict(loaded, data, "cluster", y = TRUE), predict(fit, type = "cluster"))
  expect_error(predict(loaded, transform(data, town = "west")), "has the level \"west\"")
  expect_error(fitted(loaded), "no rows")
  expect_output(print(summary(loaded)), "Coefficients")
  write_ica(loaded, file)
  expect_identical(read_ica(file), loaded)
})

test_that("a file that is missing or damaged is an error", {
  file <- tempfile()
  expect_error(read_ica(file), class = "ica_error_io")
  fit <- ica_fit(mixture()$x)
  writeBin(head(fit$bytes, -9), file)
  expect_error(read_ica(file), class = "ica_error_format")
  expect_error(write_ica(fit, file.path(file, "no", "folder")), class = "ica_error_io")
})
