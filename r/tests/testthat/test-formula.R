test_that("local_ica finds each regime's slopes, in the columns' own units", {
  data <- shops()
  expect_no_warning(fit <- local_ica(shop_formula, data, clusters = 2))
  expect_gt(mean(predict(fit, type = "cluster") == data$regime), 0.99)
  slopes <- coef(fit)
  expect_named(slopes, c("cluster 1", "cluster 2"))
  expect_identical(dimnames(slopes[[1]]), list(
    c("(Intercept)", "day=1", "day=2", "day=3", "town=south", "temp", "price"),
    c("sales", "visits")
  ))
  expect_equal(c(slopes[[1]]["price", "sales"], slopes[[2]]["price", "sales"]), c(-8, 6),
               tolerance = 0.02)
  expect_equal(unname(ica_get(fit, "noise", 1)), c(0.3, 0.3), tolerance = 0.1)
})

test_that("clusters = 'choose' finds the number", {
  fit <- local_ica(shop_formula, shops(), clusters = "choose")
  expect_identical(fit$clusters, 2L)
  tried <- summary(fit)$candidates
  expect_identical(tried$clusters[which.max(tried$evidence)], 2)
})

test_that("one cluster without a ridge is lm(), with all of R's habits", {
  data <- shops()
  data$price[c(3, 10)] <- NA
  data$w <- rep(1:3, length.out = nrow(data))
  data$shift <- factor(data$day)
  contrasts(data$shift) <- contr.sum(3)
  formula <- cbind(sales, log(visits)) ~ shift + poly(temp, 2) + log(price)
  ours <- local_ica(formula, data, projection = "rpca", rotation = NULL, ridge = 0, weights = w,
                    subset = temp > 7, na.action = na.exclude)
  theirs <- lm(formula, data, weights = w, subset = temp > 7, na.action = na.exclude)
  expect_identical(dimnames(coef(ours)), list(rownames(coef(theirs)), c("sales", "log(visits)")))
  expect_equal(unname(coef(ours)), unname(coef(theirs)))
  expect_identical(rownames(fitted(ours)), rownames(fitted(theirs)))
  expect_equal(unname(fitted(ours)), unname(fitted(theirs)))
  expect_equal(unname(residuals(ours)), unname(residuals(theirs)))
  expect_equal(nobs(ours), nobs(theirs))
  new <- data[8:12, c("price", "temp", "shift")]
  expect_equal(unname(predict(ours, new)), unname(suppressWarnings(predict(theirs, new))))
})

test_that("interactions and odd names predict as lm() does", {
  data <- shops()
  names(data)[2] <- "price (EUR)"
  data$warm <- data$temp > 15
  formula <- sales ~ factor(day) * `price (EUR)` + warm + town
  ours <- local_ica(formula, data, projection = "rpca", ridge = 0)
  expect_true(all(c("day=3:price (EUR)", "warm") %in% ours$variables))
  expect_equal(predict(ours, data[1, ]), predict(lm(formula, data), data[1, ]))
  expect_length(predict(ours, data[0, ]), 0)
})

test_that("one response gives vectors, and R's generics read a fit as they read lm()'s", {
  data <- shops()
  data$price[3] <- NA
  data$w <- rep(1:3, length.out = nrow(data))
  ours <- local_ica("sales ~ temp + price", data, projection = "rpca", ridge = 0, weights = w,
                    na.action = na.exclude)
  theirs <- lm(sales ~ temp + price, data, weights = w, na.action = na.exclude)
  for (generic in c(coef, fitted, residuals, weights, formula, model.frame, terms)) {
    expect_equal(generic(ours), generic(theirs), ignore_formula_env = TRUE)
  }
  expect_equal(model.matrix(ours), model.matrix(theirs)[, -1])
  expect_equal(sigma(ours), c(sales = sqrt(deviance(theirs) / sum(data$w[-3]))))
  expect_equal(coef(update(ours, . ~ . - temp)), coef(update(theirs, . ~ . - temp)))
  everything <- local_ica(sales ~ ., shops()[c("sales", "temp", "price")])
  expect_identical(update(everything, . ~ . - temp, clusters = 1)$variables, "price")
})

test_that("a formula without a response clusters the variables", {
  data <- shops()
  data$id <- rownames(data)
  fit <- local_ica(~ . - id - town - day - regime, data, components = 0, rotation = NULL)
  expect_identical(fit$variables, c("temp", "price", "sales", "visits"))
  expect_gt(mean(predict(fit, data, "cluster") == data$regime), 0.99)
  expect_equal(fitted(fit)["r1", ], ica_get(fit, "center", data$regime[1]))
})

test_that("memberships use the response only where they are asked to", {
  data <- shops()
  fit <- local_ica(shop_formula, data)
  own <- predict(fit, type = "memberships")
  expect_equal(unname(rowSums(own)), rep(1, nrow(data)))
  expect_identical(predict(fit, data, "memberships", y = TRUE), own)
  expect_identical(predict(fit, data[1:4], "memberships"),
                   predict(fit, NULL, "memberships", y = FALSE))
  expect_false(identical(predict(fit, data, "memberships"), own))
})

test_that("a refit keeps the options, the names and the clusters' places", {
  data <- shops()
  fit <- local_ica(shop_formula, data, ridge = 0.001)
  later <- data[data$regime == 2 | seq_len(nrow(data)) < 150, ]
  later$temp[1] <- NA
  # So few rows of the first regime cannot show that its components are not Gaussian.
  again <- suppressWarnings(ica_refit(fit, later, weights = rep(2, nrow(later))), "ica_gaussian")
  expect_equal(nobs(again), nrow(later) - 1)
  expect_equal(ica_get(again, "ridge", 1), c(sales = 0.001, visits = 0.001))
  expect_lt(ica_get(again, "size", 1), ica_get(again, "size", 2))
  expect_equal(coef(again, 1)["price", "sales"], -8, tolerance = 0.02)
})

test_that("a formula's faults are named", {
  data <- shops()
  fit <- local_ica(shop_formula, data)
  expect_error(predict(fit, transform(data, day = 4)), "\"day\" has the level \"4\"")
  expect_error(predict(fit, transform(data, price = "2")), "\"price\" holds character")
  expect_error(predict(fit, data[-2]), "'price' not found", class = "ica_error_data")
  expect_error(local_ica(shop_formula, data, subset = town == "north"), "\"town\" has only one")
  expect_error(local_ica(shop_formula, data, subset = temp > 99), "no rows are left")
  expect_error(local_ica(sales ~ temp - 1, data), "intercept")
  expect_error(local_ica(sales ~ temp + offset(price), data), "offset")
  expect_error(local_ica(sales ~ 1, data), "no predictors")
  expect_error(local_ica(shop_formula, data, projection = "fcv"), "criteria.*not read by fcv")
  expect_error(local_ica(shop_formula, data, 3, projection = "rpca"), "\"clusters\" is not read")
  data$visits[7] <- Inf
  expect_error(local_ica(shop_formula, data, subset = 5:600), "\"visits\" is infinite in row r7")
  data$visits[7] <- NA
  expect_error(local_ica(shop_formula, data, na.action = na.pass), "\"visits\" is NA.* row r7")
})
