eval terminal(580, 2)
eval log_axes
set xlabel 'ns a ray'
set xrange [*<0.1:1000<*]
set ylabel 'worst error / bound'
set yrange [1e-3:top > 10 ? 10**ceil(log10(top)) : 10]
eval bound
eval lines
