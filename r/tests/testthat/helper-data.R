# Three independent signals, mixed into named columns.
mixture <- function(rows = 2000) {
  set.seed(1)
  sources <- cbind(runif(rows, -1, 1), rexp(rows) - rexp(rows), sign(rnorm(rows)) + runif(rows))
  x <- sources %*% matrix(c(2, 1, 1, 1, 3, -1, 0.5, 1, 2), 3) + rep(c(10, 0, -5), each = rows)
  colnames(x) <- c("a", "b", "c")
  list(x = x, sources = sources)
}

# For each true source, its best correlation with an estimate.
recovery <- function(sources, estimates) {
  apply(abs(cor(sources, estimates)), 1, max)
}

# Two regimes, told apart by temp. Sales fall with price in the first, and rise in the second.
shops <- function(rows = 600) {
  set.seed(2)
  regime <- sample(2, rows, replace = TRUE, prob = c(0.65, 0.35))
  table <- data.frame(
    temp = c(10, 25)[regime] + runif(rows, -5, 5),
    price = runif(rows, 1, 3),
    day = sample(3, rows, replace = TRUE),
    town = sample(c("north", "south"), rows, replace = TRUE),
    row.names = paste0("r", seq_len(rows))
  )
  table$sales <- 50 + c(-8, 6)[regime] * table$price + 3 * (table$day == 2) + rnorm(rows, sd = 0.3)
  table$visits <- 2 * table$temp + c(0, 9)[regime] + rnorm(rows, sd = 0.3)
  table$regime <- regime
  table
}

shop_formula <- cbind(sales, visits) ~ factor(day) + town + temp + price

answers_of <- function(fit, data) {
  list(predict(fit, data), predict(fit, type = "memberships"), coef(fit), residuals(fit),
       ica_correlations(fit))
}
