test_that("a flag is a warning of its own class, and names what it concerns", {
  x <- mixture()$x
  expect_warning(ica_fit(x, max_iter = 1), class = "ica_not_converged")
  expect_warning(ica_fit(x, "sobi"), class = "ica_same_spectra")
  expect_warning(ica_fit(cbind(x, d = x[, 1]), components = 4), class = "ica_fewer_components")
  noisy <- cbind(10 * runif(2000), matrix(rnorm(4000), 2000))
  caught <- tryCatch(ica_fit(noisy), ica_gaussian = identity)
  expect_s3_class(caught, "ica_warning")
  expect_identical(caught$components, c("IC2", "IC3"))
  expect_match(conditionMessage(caught), "(components IC2, IC3)", fixed = TRUE)
  expect_output(print(suppressWarnings(ica_fit(noisy))), "Warning: Two or more components")
})

test_that("advice is written as R takes it", {
  data <- data.frame(mixture()$x)
  expect_warning(local_ica(a ~ b, transform(data, a = b + rnorm(2000))), "clusters = \"choose\"")
})

test_that("faulty rows are named", {
  x <- mixture()$x
  x[c(17, 18), "b"] <- -99999
  caught <- tryCatch(ica_fit(x), ica_warning = identity)
  expect_s3_class(caught, "ica_outliers")
  expect_identical(caught[c("rows", "columns")], list(rows = c("17", "18"), columns = "b"))
  expect_match(conditionMessage(caught), "(rows 17, 18; column b)", fixed = TRUE)
  expect_output(print(suppressWarnings(ica_fit(x))), "Warning: Some rows were left out")
})

test_that("bad values are errors that name the column", {
  x <- mixture()$x
  expect_error(ica_fit(x, weights = c(1, 1, -1, rep(1, 1997))), "weight is negative in row 3")
  expect_error(ica_fit(x, weights = 1:3), "weights has 3 rows")
  expect_error(ica_fit(data.frame(x, when = Sys.Date())), "\"when\" holds Date.*as.numeric")
  expect_error(ica_fit(data.frame(x, id = paste0("k", 1:2000))), "\"id\" has 2000 different")
  expect_error(ica_fit(data.frame(x, d = c("1.5", "n/a"))), "\"d\" holds numbers as text.*n/a")
  expect_error(ica_fit(matrix("a", 9, 2)), "character")
  expect_error(ica_fit(x[0, ]), "no rows", class = "ica_error_data")
  x[4, 2] <- NA
  expect_error(ica_fit(x), "column \"b\" is NA or NaN in row 4", class = "ica_error_data")
  expect_error(ica_fit(unname(x)), "column 2 of x is NA")
  expect_equal(nobs(ica_fit(x, missing = "drop")), 1999)
})

test_that("bad options and arguments are refused", {
  x <- mixture()$x
  expect_error(ica_fit(x, "fastcia"), "no stage \"fastcia\"")
  expect_error(ica_fit(x, tolerance = 1), "no option \"tolerance\"", class = "ica_error_option")
  expect_error(ica_fit(x, extended = TRUE), "\"extended\" is not read by fastica")
  expect_error(ica_fit(x, contrast = "cube"), "contrast", class = "ica_error_option")
  expect_error(ica_fit(x, max_iter = 1.5), "max_iter")
  expect_error(ica_fit(x, tol = NA), "tol")
  expect_error(ica_fit(x, tol = 1:2), "one number")
  expect_error(ica_fit(x, "fastica", NULL, 3), "named")
  expect_error(ica_fit(x, "rpca"), class = "ica_error")
  fit <- ica_fit(x)
  expect_error(predict(fit, cluster = 2), "from 1 to 1")
  expect_error(predict(fit, type = "response"), class = "ica_error_argument")
  expect_error(ica_remove(fit, 4), "no component 4")
  expect_error(ica_get(fit, "mixign"), "no array")
})

count_threads <- function() length(dir("/proc/self/task"))

# It would run for hours if nothing stopped it.
endless_fit <- function(x) {
  ica_fit(x, "fcv", components = 1, cluster_tol = 0, cluster_max_iter = 1e8, threads = 2)
}

test_that("an interrupt stops a fit, and leaves none of its threads", {
  x <- mixture(100000)$x
  before <- count_threads()
  system(sprintf("(sleep 0.5; kill -INT %d)", Sys.getpid()), wait = FALSE)
  expect_identical(tryCatch(endless_fit(x), interrupt = function(e) "stopped"), "stopped")
  # A thread that has been joined may be listed a moment longer.
  Sys.sleep(0.1)
  expect_lte(count_threads(), before)
  expect_s3_class(ica_fit(x), "ica_model")
})

test_that("an error that R raises during a fit arrives as itself", {
  x <- mixture(100000)$x
  limited <- function() {
    setTimeLimit(elapsed = 0.3, transient = TRUE)
    on.exit(setTimeLimit())
    endless_fit(x)
  }
  expect_error(limited(), "elapsed time limit")
})
