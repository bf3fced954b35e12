library(icalib)
testthat::test_check("icalib")
