import java.util.Scanner;

public class Solution {
    static int days(int year, int month) {
        if (month == 2) {
            return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
        }
        return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int from = in.nextInt() * 10000 + in.nextInt() * 100 + in.nextInt();
        int to = in.nextInt() * 10000 + in.nextInt() * 100 + in.nextInt();
        int elapsed = 0, count = 0;
        for (int year = 1900; year <= 2200; year++) {
            for (int month = 1; month <= 12; month++) {
                int date = year * 10000 + month * 100 + 13;
                if (from <= date && date <= to && (elapsed + 12) % 7 == 4) {
                    count++;
                }
                elapsed += days(year, month);
            }
        }
        System.out.println(count);
    }
}
