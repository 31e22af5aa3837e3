import java.util.Scanner;
import java.util.StringJoiner;

public class Solution {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int k = in.nextInt(), n = in.nextInt();
        int[][][] cards = new int[k][n][n];
        for (int[][] card : cards)
            for (int[] row : card)
                for (int j = 0; j < n; j++) row[j] = in.nextInt();
        int m = in.nextInt();
        boolean[] drawn = new boolean[76];
        for (int turn = 1; turn <= m; turn++) {
            drawn[in.nextInt()] = true;
            StringJoiner winners = new StringJoiner(" ");
            for (int c = 0; c < k; c++)
                if (wins(cards[c], drawn)) winners.add(Integer.toString(c + 1));
            if (winners.length() > 0) {
                System.out.println(turn);
                System.out.println(winners);
                return;
            }
        }
        System.out.println("nobody");
    }

    static boolean wins(int[][] card, boolean[] drawn) {
        int n = card.length;
        boolean down = true, up = true;
        for (int i = 0; i < n; i++) {
            boolean row = true, column = true;
            for (int j = 0; j < n; j++) {
                row &= drawn[card[i][j]];
                column &= drawn[card[j][i]];
            }
            if (row || column) return true;
            down &= drawn[card[i][i]];
            up &= drawn[card[i][n - 1 - i]];
        }
        return down || up;
    }
}
