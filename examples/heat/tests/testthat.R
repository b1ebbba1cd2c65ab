library(testthat)
library(heat)
test_check("heat")
