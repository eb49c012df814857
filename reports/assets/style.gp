data = name.'.dat'
# The picture grows with the legend under it.
terminal(width, columns) = sprintf('set terminal svg size %d,%d font "sans,13" noenhanced background "white"', \
    width, 350 + 20 * ((series + columns - 1) / columns))
set encoding utf8
set datafile missing '?'
set key below Left reverse samplen 2 autotitle columnheader noenhanced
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
