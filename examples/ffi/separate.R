# Separates three generated signals from five mixtures. Build ica_r.c first, in this folder:
#
#   PKG_CPPFLAGS=$(pkg-config --cflags ica) PKG_LIBS=$(pkg-config --libs ica) R CMD SHLIB ica_r.c
#   Rscript separate.R

dyn.load(paste0("ica_r", .Platform$dynlib.ext))

set.seed(1)
time <- seq(0, 100, length.out = 5000)
signals <- cbind(sine = sin(2 * time), square = sign(sin(3.3 * time)), saw = (0.7 * time) %% 1)
mixed <- signals %*% matrix(rnorm(15), 3, 5)

model <- .Call("r_fastica", mixed, 3L)
sources <- .Call("r_transform", model, mixed)

best <- apply(abs(cor(signals, sources)), 1, max)
cat(sprintf("%-6s %.4f\n", names(best), best), sep = "")

mixed[2, 4] <- NA
cat("With a missing value:", tryCatch(.Call("r_fastica", mixed, 3L), error = conditionMessage), "\n")
