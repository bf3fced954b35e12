# Saves fits with their answers, as the installed release makes them. Run it in this folder, once
# for each release.

library(icalib)
source("../helper-data.R")
data <- shops(90)
fits <- suppressWarnings(list(
  formula = local_ica(sales ~ poly(temp, 2) + price + town + factor(day), data),
  frame = ica_fit(data[c("temp", "price", "town")], "infomax")
))
saveRDS(list(data = data, fits = fits, answers = lapply(fits, answers_of, data)),
        paste0(packageVersion("icalib"), ".rds"), compress = "xz")
