import java.util.ArrayDeque;
import java.util.Scanner;

public class Solution {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        long[] x = new long[n], y = new long[n], r = new long[n];
        for (int i = 0; i < n; i++) {
            x[i] = in.nextLong();
            y[i] = in.nextLong();
            r[i] = in.nextLong();
        }
        int[] spin = new int[n];
        int with = 0, against = 0;
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        spin[0] = 1;
        queue.add(0);
        while (!queue.isEmpty()) {
            int i = queue.poll();
            if (spin[i] == 1) with++;
            else against++;
            for (int j = 0; j < n; j++) {
                long dx = x[i] - x[j], dy = y[i] - y[j], reach = r[i] + r[j];
                if (dx * dx + dy * dy != reach * reach) continue;
                if (spin[j] == spin[i]) {
                    System.out.println("JAMMED");
                    return;
                }
                if (spin[j] == 0) {
                    spin[j] = -spin[i];
                    queue.add(j);
                }
            }
        }
        System.out.println(with + " " + against);
    }
}
