# Draws the benchmark's results as an SVG bar chart: the fastest peer's time over ours.
# The scale is logarithmic, so that a bar left of the line at 1 is a job where a peer is faster.
BEGIN { FS = "\t"; row_height = 22; top = 44; one_at = 300; per_doubling = 64; width = 760 }

{ name[NR] = $1; peer[NR] = $3; ratio[NR] = $4 / $2; sub(/.*-linux-gnu-/, "GNU ", peer[NR]) }

function x_of(value) { return one_at + per_doubling * log(value) / log(2) }

function text(x, y, anchor, words) {
  printf "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n", x, y, anchor, words
}

function bar(row,    y, end, left, right) {
  y = top + (row - 1) * row_height
  end = x_of(ratio[row])
  left = end < one_at ? end : one_at
  right = end < one_at ? one_at : end
  text(8, y + 13, "start", name[row])
  printf "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"16\" fill=\"%s\"/>\n",
    left, y, right - left, (ratio[row] < 1 ? "#c0563b" : "#2a6fb0")
  text(right + 6, y + 13, "start", sprintf("%.1f× %s", ratio[row], peer[row]))
}

END {
  height = top + NR * row_height + 8
  printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"", width, height
  print " font-family=\"sans-serif\" font-size=\"12\">"
  print "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>"
  text(8, 16, "start", "The fastest peer's time over binlite's")
  for (tick = 1; tick <= 32; tick *= 2) {
    printf "<path d=\"M%d %dV%d\" stroke=\"#ddd\"/>\n", x_of(tick), top - 6, height - 8
    text(x_of(tick), top - 10, "middle", tick "×")
  }
  for (row = 1; row <= NR; row++)
    bar(row)
  print "</svg>"
}
