#include <stdio.h>

int main(void) {
    int ax, ay, bx, by, cx, cy, dx, dy;
    scanf("%d %d %d %d %d %d %d %d", &ax, &ay, &bx, &by, &cx, &cy, &dx, &dy);
    int halves = ax + cx == bx + dx && ay + cy == by + dy;
    int perpendicular = (cx - ax) * (dx - bx) + (cy - ay) * (dy - by) == 0;
    int corner = (bx - ax) * (dx - ax) + (by - ay) * (dy - ay) == 0;
    if (halves && corner && perpendicular) printf("square\n");
    else if (halves && corner) printf("rectangle\n");
    else if (halves && perpendicular) printf("rhombus\n");
    else if (halves) printf("parallelogram\n");
    else if ((bx - ax) * (dy - cy) == (by - ay) * (dx - cx)) printf("trapezoid\n");
    else if ((cx - bx) * (dy - ay) == (cy - by) * (dx - ax)) printf("trapezoid\n");
    else if (perpendicular) printf("kite\n");
    else printf("other\n");
    return 0;
}
