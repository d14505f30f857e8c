suppressPackageStartupMessages(library(lmerTest))
options(width = 250)

read_table <- function(file) {
  rows <- read.csv(file, colClasses = "character", encoding = "UTF-8", na.strings = character(), check.names = FALSE)
  names(rows)[1] <- sub("^[^a-z]*", "", iconv(names(rows)[1], "UTF-8", "ASCII", ""))  # the byte-order mark
  rows
}

stored <- read_table(data_file)
choices <- read_table("analysis_rows.csv")
rows <- data.frame(
  score = suppressWarnings(as.numeric(sub(",", ".", stored[[score_column]], fixed = TRUE))),
  condition = stored$condition,
  board = stored$board_id,
  person = stored[[person_column]],
  giver = if (is.null(stored$clue_giver)) "" else stored$clue_giver,
  targets = if (is.null(stored[["targets"]])) "" else stored[["targets"]],
  clue = if (is.null(stored[["clue"]])) "" else paste(tolower(stored[["clue"]]), stored[["number"]]),
  choices
)
rows <- rows[rows$analysed == "1" & !is.na(rows$score), ]
cat(nrow(rows), "of", nrow(stored), "rows of", data_file, "are analysed. The score is", score_column, "\n")
if (has_shared_answers) {
  cat("Caution: an answer that is credited to several conditions has a row for each. This model takes those rows",
      "for separate answers, where Codenames Lab takes them for one, so the intervals will differ.\n")
}

# A random intercept for each grouping that has repeats and says something that no earlier one does.
# Someone unnamed is a person of their own.
fit_model <- function(rows, fixed) {
  named <- function(name) ifelse(name == "", paste0("row ", seq_along(name)), name)
  rows$person <- named(rows$person)
  groupings <- list(
    board = rows$board,
    board_by_condition = paste(rows$board, rows$condition),
    board_by_cell = paste(rows$board, rows$cell),
    targets = paste(rows$board, rows$targets),
    clue = paste(rows$board, rows$targets, rows$clue, if (has_shared_answers) "" else rows$condition),
    person = rows$person,
    person_by_condition = paste(rows$person, rows$condition),
    giver = paste(rows$condition, named(rows$giver))
  )
  seen <- list(match(rows$cell, unique(rows$cell)), match(rows$condition, unique(rows$condition)))
  terms <- character()
  for (name in names(groupings)) {
    codes <- match(groupings[[name]], unique(groupings[[name]]))
    if (max(codes) > 2 && max(codes) < nrow(rows) && !any(vapply(seen, identical, TRUE, codes))) {
      seen <- c(seen, list(codes))
      rows[[name]] <- factor(codes)
      terms <- c(terms, sprintf("(1 | %s)", name))
    }
  }
  formula <- as.formula(paste(c(paste("score ~ 0 +", fixed), terms), collapse = " + "))
  cat("\nModel:", paste(trimws(deparse(formula)), collapse = " "), "\n")
  if (length(terms) == 0 || var(rows$score) == 0) {
    cat("These answers are too few, or too alike, for a mixed model.\n")
    return(NULL)
  }
  suppressMessages(lmer(formula, rows))
}

# `term` gives the coefficient's column for a condition in a group.
show_tests <- function(fit, tests, term) {
  if (is.null(fit) || length(tests) == 0) return(invisible())
  print(VarCorr(fit))
  found <- lapply(tests, function(test) {
    weights <- setNames(numeric(length(fixef(fit))), names(fixef(fit)))
    weights[term(test$conditions, test$groups)] <- test$weights
    row <- contest(fit, weights, joint = FALSE, confint = TRUE)
    data.frame(
      test = test$label, estimate = row$Estimate, low = row$lower, high = row$upper, df = row$df, p = row$`Pr(>|t|)`,
      lab_estimate = test$lab[1], lab_low = test$lab[2], lab_high = test$lab[3]
    )
  })
  found <- do.call(rbind, found)
  print(found, digits = 3, row.names = FALSE, right = FALSE)
  found
}

# One coefficient for each condition in each group, so that every test is a weighted sum of coefficients.
by_cell <- function(rows, group, tests) {
  rows <- rows[!is.na(group), ]
  cells <- paste(rows$condition, group[!is.na(group)], sep = "\t")
  for (cell in seq_along(unique(cells))) rows[[paste0("cell_", cell)]] <- as.numeric(cells == unique(cells)[cell])
  rows$cell <- cells
  fit <- fit_model(rows, paste0("cell_", seq_along(unique(cells)), collapse = " + "))
  show_tests(fit, tests, function(conditions, groups) {
    paste0("cell_", match(paste(conditions, groups, sep = "\t"), unique(cells)))
  })
}

by_slope <- function(rows, x, tests) {
  rows <- cbind(rows, x = x)[!is.na(x), ]
  rows$cell <- rows$condition
  conditions <- unique(rows$condition)
  for (place in seq_along(conditions)) {
    rows[[paste0("cell_", place)]] <- as.numeric(rows$condition == conditions[place])
    rows[[paste0("slope_", place)]] <- rows[[paste0("cell_", place)]] * (rows$x - mean(rows$x))
  }
  fit <- fit_model(rows, paste0(rep(c("cell_", "slope_"), each = length(conditions)), seq_along(conditions), collapse = " + "))
  show_tests(fit, tests, function(named, groups) paste0("slope_", match(named, conditions)))
}

found <- list(by_cell(rows, rep("", nrow(rows)), tests))
for (split in splits) {
  cat("\nSplit by", split$label, "\n")
  group <- rows[[split$group_column]]
  if (length(split$tests)) found <- c(found, list(by_cell(rows, ifelse(group == "", NA, group), split$tests)))
  if (length(split$slopes)) found <- c(found, list(by_slope(rows, as.numeric(rows[[split$number_column]]), split$slopes)))
}
cat("\nThese p-values are not corrected. The columns lab_ are Codenames Lab's figures.\n")
write.csv(do.call(rbind, found), "analysis_results.csv", row.names = FALSE)
