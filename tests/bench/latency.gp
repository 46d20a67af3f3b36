# Draws the file "samples", of one press a line, to "image". tools/bench --plot sets both.
set terminal svg size 720,360 font "sans-serif,13" background "white"
set output image
set xlabel "From the write to the game, in µs (emulated guest)"
set ylabel "Presses that have arrived"
set format y "%g%%"
set yrange [0:100]
set ytics 25 nomirror
set xtics nomirror
set border 3
set grid linecolor "#cccccc"
set key above Left reverse
stats [*:*] [*:*] samples using 3 nooutput
set xrange [0:2 * STATS_median]
share = 100.0 / STATS_records
plot samples using 1:(share) smooth cumulative linewidth 2 linecolor "#666666" dashtype 2 \
		title "libinput loop", \
	"" using 2:(share) smooth cumulative linewidth 2 linecolor "#d55e00" title "tact, eager", \
	"" using 3:(share) smooth cumulative linewidth 2 linecolor "#0072b2" title "tact, 1000 Hz"
