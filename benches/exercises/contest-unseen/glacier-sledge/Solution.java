import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;

public class Solution {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String[] sizes = in.readLine().split(" "), ends = in.readLine().split(" ");
        int rows = Integer.parseInt(sizes[0]), width = Integer.parseInt(sizes[1]) + 2, k = Integer.parseInt(sizes[2]);
        int start = Integer.parseInt(ends[0]) * width + Integer.parseInt(ends[1]);
        int hut = Integer.parseInt(ends[2]) * width + Integer.parseInt(ends[3]);
        char[] grid = new char[(rows + 2) * width];
        for (int r = 1; r <= rows; r++) in.readLine().getChars(0, width - 2, grid, r * width + 1);
        int[] pushes = new int[grid.length], queue = new int[grid.length], steps = {1, width, -1, -width};
        Arrays.fill(pushes, Integer.MAX_VALUE);
        pushes[start] = 0;
        queue[0] = start;
        for (int head = 0, tail = 1; head < tail; head++) {
            int from = queue[head];
            for (int step : steps) {
                int to = from + step;
                for (int i = 0; i < k && grid[to] == '.' && pushes[to] > pushes[from]; i++, to += step) {
                    if (pushes[to] != Integer.MAX_VALUE) continue;
                    pushes[to] = pushes[from] + 1;
                    queue[tail++] = to;
                }
            }
        }
        System.out.println(pushes[hut]);
    }
}
