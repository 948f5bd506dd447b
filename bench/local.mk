EXTRA_DIST += \
  bench/chart.awk \
  bench/growth.sh \
  bench/measure.sh \
  bench/packages \
  bench/questions.sh \
  bench/run \
  bench/sharing.sh \
  bench/workloads.sh

.PHONY: bench
bench: all
	$(AM_V_at)$(srcdir)/bench/run '$(ONLY)'
