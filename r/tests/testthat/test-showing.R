test_that("summary says what sets a cluster apart, and which figures are in sample", {
  data <- shops()
  fit <- local_ica(shop_formula, data, folds = 3)
  result <- summary(fit)
  expect_equal(result$r2["in sample", ], 1 - colSums(residuals(fit)^2) /
                 colSums(scale(data[c("sales", "visits")], scale = FALSE)^2))
  expect_gt(result$r2["held out", "sales"], result$r2["held out, one regression", "sales"])
  expect_equal(result$clusters[[2]]$profile[["temp"]],
               mean(scale(data$temp)[data$regime == 2]), tolerance = 0.01)
  expect_equal(unname(result$shares), c(prop.table(table(data$regime))), tolerance = 0.01,
               ignore_attr = TRUE)
  text <- paste(capture.output(result), collapse = "\n")
  for (part in c("sets it apart", "own units", "Noise .*in sample", "held out", "town=south")) {
    expect_match(text, part)
  }
  expect_output(print(fit), "600 rows, 6 variables, 2 criteria, 2 clusters")
})

test_that("each plot draws its labels, and puts the device's settings back", {
  fit <- local_ica(shop_formula, shops())
  labels <- c(components = "IC2, cluster 2", profile = "town=south", sources = "IC1, cluster 1",
              fitted = "visits")
  for (type in names(labels)) {
    file <- tempfile()
    pdf(file, compress = FALSE, useKerning = FALSE)
    before <- par("mfrow", "mar")
    plot(fit, type)
    expect_identical(par("mfrow", "mar"), before)
    dev.off()
    expect_match(readLines(file), labels[[type]], fixed = TRUE, all = FALSE, useBytes = TRUE)
  }
  pdf(NULL)
  expect_silent(plot(local_ica(sales ~ temp + price, shops()), "fitted"))
  dev.off()
  expect_error(plot(ica_fit(mixture()$x), "profile"), "no profile")
})
