test_that("line endings, other encodings and a missing last newline are respected", {
  description <- charToRaw("Package: client\r\nAuthor: Ren\xe9\r\nEncoding: latin1\r\n")
  path <- local_client(DESCRIPTION = description, .gitignore = charToRaw("src/*.o\n.RData"))
  set_up(path)
  after <- bytes_in(path)$DESCRIPTION
  expect_identical(after[seq_along(description)], description)
  expect_identical(sum(after == charToRaw("\r")), sum(after == charToRaw("\n")))
  expect_identical(
    read_in(path, ".gitignore"),
    c("src/*.o", ".RData", "src/anygpu-kernels.inc", "src/*.so", "src/*.dll")
  )
  expect_length(set_up(path), 0)
})

test_that("nothing is written unless everything can be", {
  path <- local_client(tests = "a file where a folder should be")
  before <- bytes_in(path)
  expect_refusal(use_anygpu(path), "argument", "Can't write")
  expect_identical(bytes_in(path), before)
})
