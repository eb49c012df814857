# For another format: gnuplot -e "format='pdf'" THIS.gp
if (!exists('format')) { format = 'svg' }
data = name.'.dat'
# The picture grows with the legend under it.
sized(width, height) = (format eq 'pdf' ? sprintf('set terminal pdfcairo size %fin,%fin font "sans,14"', width / 100., height / 100.) \
    : format eq 'png' ? sprintf('set terminal pngcairo size %d,%d font "sans,10" fontscale 2 linewidth 2 pointscale 2', 2 * width, 2 * height) \
    : sprintf('set terminal svg size %d,%d font "sans,13"', width, height)).' noenhanced background "white"; set output name.".".format'
terminal(width, columns) = sized(width, 370 + 20 * ((series + columns - 1) / columns))
set encoding utf8
set datafile missing '?'
set key below Left reverse samplen 2 height 1 autotitle columnheader noenhanced
set xlabel offset 0, 0.7
set grid linecolor rgb '#cccccc'
set border 3
set tics nomirror
unset mxtics
unset mytics
set pointsize 0.6

style(i) = int(word(styles, i))

# Okabe and Ito's colours, which stay distinct with colour blindness. Their cycle and the markers' differ in
# length, so no two series look alike.
colours = '#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #000000'
do for [i = 1:42] {
    set linetype i linecolor rgb word(colours, (i - 1) % 7 + 1) linewidth 1.6 pointtype int(word('7 5 9 13 11 6', (i - 1) % 6 + 1))
}

log_axes = "set logscale xy; set format xy '%g'"
bound = "set arrow from graph 0, first 1 to graph 1, first 1 nohead dashtype 2 linewidth 1.5 front; \
    set label 'bound' at graph 1, first 1 right offset 0, 0.6 front"
decades = "set yrange [10**floor(log10(bottom) - 0.01):10**ceil(log10(top) + 0.01)]"
lines = "plot for [i = 1:series - laws] data using 1:i+1 with linespoints linetype style(i)".(laws == 0 ? "" : \
    ", data using 1:series+1 with lines dashtype 2 linewidth 2 linecolor rgb '#333333'")
level = "set arrow from graph 0, first 1 to graph 1, first 1 nohead dashtype 2 linewidth 1.5 front"
